"""The skill map in either form, as one row for each skill of each question."""

import re

import numpy as np
import pandas as pd

from mldcm_core.data.headers import find_columns, names_role, squeezed
from mldcm_core.data.numbers import RIGHT, UNOBSERVED, number
from mldcm_core.data.problems import FILE, ROW, Findings, located, quoted
from mldcm_core.data.text import as_text, folded, is_total, labels_of, one_spelling, spread, where

IGNORE = "(ignore)"
"""In place of a skill: leave the question out."""

_TAGGED = (RIGHT - {"correct", "right"}) | {"x"}
_UNTAGGED = UNOBSERVED | {"false", "no", "n"}
_NOT_SKILLS = {"total", "sum", "text", "questiontext", "description", "note", "notes", "comments"}
_FORMS = 'Give an "item" column, then either a "skill" column or one 0/1 column for each skill.'


def skill_rows(skill_map: pd.DataFrame, findings: Findings) -> pd.DataFrame | None:
    """`assessment, item, link, skill` rows with their source; None if the map is unusable.

    `assessment` and `link` are "" where not given, and `skill` is "" for a question with none.
    """
    table = located(skill_map, "Skill map")
    found = find_columns(table.columns, ("item", "assessment", "link", "skill"))
    if table.empty or "item" not in found:
        what = "is empty" if table.empty else 'has no "item" column'
        findings.add(table, f"The skill map {what}.", _FORMS)
        return None
    rows = table[[FILE, ROW]].copy()
    for role in ("assessment", "item", "link"):
        rows[role] = as_text(table.iloc[:, found[role]]).astype("str") if role in found else ""
    real = ~rows["item"].map(is_total).to_numpy(bool)
    table, rows = table[real], rows[real]
    listed = as_text(table.iloc[:, found["skill"]]) if "skill" in found else None
    used = {found[role] for role in ("item", "assessment", "link") if role in found}
    others = [i for i, c in enumerate(table.columns) if i not in used and c not in (FILE, ROW)]
    # A skill may itself be called "Topic" or "Standard": then it is one column of marks of several.
    if listed is not None and not (len(others) > 1 and _marks(listed).notna().all()):
        tagged = _from_list(rows, listed)
    else:
        tagged = _from_grid(rows, table.iloc[:, others], findings)
    if tagged is None:
        return None
    skill = one_spelling(as_text(tagged["skill"])).astype("str")
    tagged["skill"] = skill.mask(skill.map(squeezed) == "ignore", IGNORE)
    unnamed = tagged["item"] == ""
    findings.flag(
        tagged, unnamed & (skill != ""), "A skill has no question beside it.", "Name the question."
    )
    return tagged[~unnamed].reset_index(drop=True)


def _from_list(rows: pd.DataFrame, listed: pd.Series) -> pd.DataFrame:
    """A cell such as "Ratio, Fractions" holds two skills when each is a skill by itself too."""
    alone = {folded(label) for label in labels_of(listed)}

    def skills(cell: str) -> list[str]:
        parts = [part.strip() for part in re.split("[;,|]", cell) if part.strip()]
        if folded(cell) in UNOBSERVED:
            return [""]
        return parts if parts and all(folded(part) in alone for part in parts) else [cell]

    return rows.assign(skill=[skills(cell) for cell in listed]).explode("skill", ignore_index=True)


def _marks(column: pd.Series) -> pd.Series:
    """1 for tagged, 0 for not, NaN for anything else."""
    cells = [folded(label) for label in labels_of(column)]
    values = np.array([1 if c in _TAGGED else 0 if c in _UNTAGGED else number(c) for c in cells])
    return pd.Series(
        spread(column, np.where(np.isin(values, (0, 1)), values, np.nan)), column.index
    )


def _from_grid(rows: pd.DataFrame, grid: pd.DataFrame, findings: Findings) -> pd.DataFrame | None:
    marks: dict[str, pd.Series] = {}
    for header, raw in grid.items():
        skill, cells = str(header).strip(), as_text(raw)
        mark, filled = _marks(cells), where(cells, bool)
        if squeezed(skill) in _NOT_SKILLS or names_role(skill, ("max_score", "item")):
            continue
        if not skill and not filled.any():
            continue
        if filled.any() and not where(cells, lambda c: number(c) >= 0).any() and not mark.any():
            findings.notes.append(f"The skill map's column {quoted([skill])} holds no skill tags.")
            continue
        findings.flag(
            rows.assign(cell=cells),
            mark.isna(),
            f"The skill map has {{}} under {quoted([skill])}.",
            "Put 1 where the question needs the skill and 0 where it does not.",
            "cell",
        )
        if not skill or folded(skill) in map(folded, marks):
            what = f"Two columns are called {quoted([skill])}." if skill else "A skill has no name."
            findings.add(rows, what, "Give each skill's column a name of its own.")
        elif (mark == 0).all() and squeezed(skill) != "ignore":
            remedy = "Put a 1 beside its questions, or delete its column."
            findings.add(rows, f"The skill {quoted([skill])} has no question.", remedy)
        marks[skill] = mark != 0
    if not marks:
        findings.add(rows, "The skill map names no skills.", _FORMS)
        return None
    ticks = pd.DataFrame(marks)
    versions = pd.concat([rows[["assessment", "item"]], ticks], axis=1, ignore_index=True)
    findings.flag(
        rows,
        (versions.drop_duplicates().duplicated([0, 1], keep=False) & (rows["item"] != "")).reindex(
            rows.index, fill_value=False
        ),
        "A question is listed twice with different skills: {}.",
        "Keep one row for it.",
        "item",
    )
    parts = [rows[tick].assign(skill=skill) for skill, tick in marks.items()]
    return pd.concat([*parts, rows[~ticks.any(axis=1)].assign(skill="")], ignore_index=True)
