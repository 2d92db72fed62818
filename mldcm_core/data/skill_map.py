"""The skill map in either form, as one row for each skill of each question."""

import re

import numpy as np
import pandas as pd

from mldcm_core.data.headers import find_columns, names_role, squeezed
from mldcm_core.data.numbers import RIGHT, UNOBSERVED, number
from mldcm_core.data.problems import FILE, ROW, Findings, located, quoted
from mldcm_core.data.text import (
    as_text,
    folded,
    is_total,
    labels_of,
    masked,
    one_spelling,
    spread,
    where,
)

IGNORE = "(ignore)"
"""In place of a skill: leave the question out."""
CALIBRATION = "Calibration"
"""The source of a map that the user cannot edit."""

_TAGGED = (RIGHT - {"correct", "right"}) | {"x"}
_NO = {"false", "no", "n"}
_UNTAGGED = UNOBSERVED | _NO
_FLAGS = {"value", "weight", "required", "needed", "tagged"}
_NOT_SKILLS = {"total", "sum", "text", "questiontext", "description", "note", "notes", "comments"}
_FURTHER_SKILL = re.compile(r"(?:primary|main|second|secondary|third|other)?(skill|standard)\d*")
_CODE = re.compile(r"\S*\d\S*")
_FORMS = 'Give an "item" column, then either a "skill" column or one 0/1 column for each skill.'


def calibrated_map(tags: pd.DataFrame) -> pd.DataFrame:
    """A calibration's tags as a skill map, so that messages speak of the calibration."""
    return located(tags, CALIBRATION)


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
    rows["assessment"] = _headings_filled_down(rows, findings)
    used = {found[role] for role in ("item", "assessment", "link") if role in found}
    others = [i for i, c in enumerate(table.columns) if i not in used and c not in (FILE, ROW)]
    tagged: pd.DataFrame | None
    if lists := _skill_lists(table, others, found.get("skill")):
        tagged = _from_lists(rows, [masked(column, _switched_off(table)) for column in lists])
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


def _headings_filled_down(rows: pd.DataFrame, findings: Findings) -> pd.Series:
    """No assessment means every one, unless an item then comes again under another's name."""
    given = rows["assessment"]
    above = given.mask(given == "").ffill().fillna("")
    bare = (given == "") & (above != "") & (rows["item"] != "")
    if not (above[bare].groupby(rows["item"]).nunique() > 1).any():
        return given
    findings.notes.append("In the skill map, an empty assessment is taken as the one above it.")
    return above


def _skill_lists(table: pd.DataFrame, others: list[int], named: int | None) -> list[pd.Series]:
    """The columns that hold names of skills, such as "Skill" and "Skill 2"; none in a 0/1 grid."""
    headers = {at: _FURTHER_SKILL.fullmatch(squeezed(table.columns[at])) for at in others}
    kinds = {at: header[1] for at, header in headers.items() if header}
    # Beside "Skill", a column called "Standard" says the same again in other words.
    kind = next(iter(kinds.values()), "") if named is None else kinds.get(named)
    further = [as_text(table.iloc[:, at]) for at in kinds if at != named and kinds[at] == kind]
    if named is not None:
        listed = as_text(table.iloc[:, named])
        # A skill may itself be called "Topic": then it is one column of marks of several.
        if len(others) == 1 or _marks(listed).isna().any():
            return [listed, *further]
    marked = any((_marks(column) == 1).any() for column in further)
    return further if not marked and any(_marks(c).isna().any() for c in further) else []


def _from_lists(rows: pd.DataFrame, lists: list[pd.Series]) -> pd.DataFrame:
    """A cell such as "Ratio, Area" holds two skills when each is a code or a skill by itself."""
    alone = {folded(label) for column in lists for label in labels_of(column)}

    def skills(cell: str) -> list[str]:
        parts = [part.strip() for part in re.split("[;,|]", cell) if part.strip()]
        if folded(cell) in UNOBSERVED:
            return []
        several = all(folded(part) in alone or _CODE.fullmatch(part) for part in parts)
        return parts if parts and several else [cell]

    tags = [
        [s for cell in cells for s in skills(cell)] or [""] for cells in zip(*lists, strict=True)
    ]
    return rows.assign(skill=tags).explode("skill", ignore_index=True)


def _switched_off(table: pd.DataFrame) -> np.ndarray:
    """A grid melted into rows lists every pair, with a 0 beside those that do not apply."""
    flags = (as_text(cells) for header, cells in table.items() if squeezed(header) in _FLAGS)
    return np.any([np.zeros(len(table), bool), *(where(c, _is_off) for c in flags)], axis=0)


def _is_off(cell: str) -> bool:
    return number(cell) == 0 or folded(cell) in _NO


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
        if not skill and (not filled.any() or (cells.is_unique and mark.isna().any())):
            continue  # Empty, or the row numbers that R and pandas write.
        if squeezed(skill) in ("points", "marks") and where(cells, lambda c: number(c) > 0).all():
            findings.notes.append(f"The skill map's column {quoted([skill])} is not a skill.")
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
