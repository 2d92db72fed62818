"""One row a student: name, class and group."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from mldcm_core.data.headers import find_columns
from mldcm_core.data.problems import FILE, ROW, Findings, counted, located, quoted
from mldcm_core.data.text import as_text, combine, folded, one_spelling

DETAILS = ["name", "class", "group"]


def listed_students(roster: pd.DataFrame, findings: Findings) -> pd.DataFrame | None:
    """The roster's `student, name, class, group` rows; a student may have one for each class."""
    table = located(roster, "Roster")
    found = find_columns(table.columns, ("student", *DETAILS))
    if "student" not in found:
        findings.add(table, 'The roster has no "student" column.', "Add one with each ID.")
        return None
    listed = table[[FILE, ROW]].copy()
    for role in ("student", *DETAILS):
        listed[role] = as_text(table.iloc[:, found[role]]).astype("str") if role in found else ""
    named = listed[listed["name"] != ""]
    findings.flag(named, named["student"] == "", "There is no ID for {}.", "Add it.", "name")
    shared = named[named["student"].duplicated(keep=False) & (named["student"] != "")]
    findings.flag(
        shared,
        shared["name"].map(folded).groupby(shared["student"]).transform("nunique") > 1,
        "Two different names share an ID: {}.",
        "Give each student an ID of their own.",
        "student",
    )
    return listed.loc[listed["student"] != "", ["student", *DETAILS]]


def full_roster(
    answers: pd.DataFrame, listed: pd.DataFrame | None, notes: list[str]
) -> pd.DataFrame:
    """Everyone listed or answering. The roster's details come before those beside the answers."""
    given = ["student", *(name for name in DETAILS if name in answers)]
    _, first = combine(*(answers[name] for name in given))
    seen = answers[given].iloc[first].astype("str").reindex(columns=["student", *DETAILS])
    if listed is not None:
        unlisted = seen.loc[~seen["student"].isin(listed["student"]), "student"].unique()
        if len(unlisted):
            notes.append(unlisted_note(unlisted))
        seen = pd.concat([one_row_each(listed), seen])
    roster = first_details(seen)
    for name in ("class", "group"):
        roster[name] = one_spelling(as_text(roster[name])).astype("str")
    return roster


def unlisted_note(students: Collection[str]) -> str:
    return f"Kept {counted(len(students), 'student')} not on the roster: {quoted(students)}."


def one_row_each(listed: pd.DataFrame) -> pd.DataFrame:
    """A student in several classes is shown in the largest, which is rarely an elective."""
    size = listed.groupby("class")["student"].transform("size").where(listed["class"] != "", 0)
    main = listed.iloc[np.argsort(-size.to_numpy(), kind="stable")]
    return first_details(pd.concat([listed[["student"]], main]))


def first_details(rows: pd.DataFrame) -> pd.DataFrame:
    """One row a student, with the first of each detail that any row gives. A name beats an ID."""
    rows = rows.astype("str").reset_index(drop=True)
    rows["name"] = rows["name"].mask(rows["name"] == rows["student"])
    merged = rows.mask(rows == "").groupby("student", sort=False).first().reset_index()
    return merged.assign(name=merged["name"].fillna(merged["student"])).fillna("")
