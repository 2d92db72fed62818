"""Which column holds what, in tables whose headers the user chose."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from mldcm_core.data.headers import find_columns, names_role
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import either, folded
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.layouts.extract import full_name, people
from mldcm_core.importers.options import Interview, Query
from mldcm_core.importers.table import Table

ROLES = {
    "student": "Student ID",
    "name": "Name",
    "first_name": "First name",
    "last_name": "Last name",
    "email": "E-mail",
    "class": "Class",
    "group": "Group",
    "assessment": "Quiz",
    "date": "Date",
    "time": "Week or day number",
    "attempt": "Attempt",
    "item": "Question (one row per answer)",
    "score": "Score (one row per answer)",
    "max_score": "Maximum (one row per answer)",
    "response": "Answer given (one row per answer)",
    "questions": "Questions (one column each)",
}
IDENTITY = ("student", "name", "first_name", "last_name", "email")
PERSON = (*IDENTITY, "class", "group")
SITTING = ("assessment", "date", "time", "attempt")


def recognise(table: Table, roles: Collection[str], among: Collection[int] = ()) -> dict[str, int]:
    """The columns whose headers name these roles."""
    headers = [h if not among or i in among else "" for i, h in enumerate(table.headers)]
    found = find_columns(headers, roles)
    others = [i for i, h in enumerate(headers) if names_role(h, ["student"])]
    if len(others) > 1 and "name" not in found:
        # Beside an ID column, "Student" is the name.
        for position in others:
            sample = table.body[position].head(50).astype("str")
            if table.keys[position] == "student" and not sample.str.contains(r"\d").any():
                headers[position] = ""
                return find_columns(headers, roles) | {"name": position}
    return found


def chosen(table: Table, interview: Interview) -> dict[str, list[int]]:
    """The user's own choices of columns; an empty list means that the role has none."""
    choices = interview.options.columns or {}
    if unknown := [role for role in choices if role not in ROLES]:
        what = f"A column can't have the role {quoted(unknown)}."
        raise InputError([Problem(what, f"Choose from {', '.join(ROLES)}.")])
    positions = {folded(label): position for position, label in enumerate(table.labels)}
    picked = {}
    for role, choice in choices.items():
        names = [choice] if isinstance(choice, str) else choice or []
        found = [positions[folded(name)] for name in names if folded(name) in positions]
        if found or not any(names):
            picked[role] = found
        if absent := [name for name in names if name and folded(name) not in positions]:
            interview.findings.notes.append(f"There is no column called {quoted(absent)}.")
    return picked


def overridden(found: Mapping[str, int], picked: Mapping[str, Sequence[int]]) -> dict[str, int]:
    taken = {position for positions in picked.values() for position in positions}
    kept = {role: at for role, at in found.items() if role not in picked and at not in taken}
    return kept | {role: at[0] for role, at in picked.items() if at and role != "questions"}


def identifies(found: Collection[str]) -> bool:
    return any(role in found for role in IDENTITY)


def person_rows(table: Table, found: Mapping[str, int], **more: pd.Series) -> pd.DataFrame:
    """Each row's student, with every detail of theirs that has a column."""
    details = {r: table.column(found[r]) for r in ("name", "email", "class", "group") if r in found}
    if "first_name" in found and "last_name" in found:
        joined = full_name(table.column(found["first_name"]), table.column(found["last_name"]))
        details["name"] = either(table.column(found.get("name")), joined)
    elif "first_name" in found or "last_name" in found:
        # Beside one part of the name, "Name" is the other.
        parts = (found.get(part, found.get("name")) for part in ("first_name", "last_name"))
        details["name"] = full_name(*map(table.column, parts))
    return people(table, [found.get("student")], **details, **more)


def offer(
    table: Table,
    interview: Interview,
    roles: Collection[str],
    found: Mapping[str, int],
    questions: Sequence[int] = (),
    missing: str = "",
) -> None:
    """Show which columns were taken for what. `missing` says what could not be recognised."""
    suggested: dict[str, object] = {role: table.labels[at] for role, at in found.items()}
    if questions:
        suggested["questions"] = [table.labels[position] for position in questions]
    headers = quoted(filter(None, table.headers), 12)
    text = f"{missing} The columns are {headers}." if missing else "Are these the right columns?"
    answered = not missing and bool(interview.options.columns)
    subjects = {role: ROLES[role] for role in ROLES if role in roles}
    query = Query("columns", "columns", text, bool(missing), answered, subjects, {}, suggested)
    interview.queries.append(query)
