"""What Google's and Microsoft's forms share: who answered is asked like any other question."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from mldcm_core.data.text import either, masked, words
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.extract import Question, distinct_items, numbered, stack
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_ASKS_FOR = {
    "email": r"e ?mail|courriel|correo",
    "student": r"\bid\b|(student|candidate|roll) (number|no)\b",
    "first_name": r"first name(?!.*last)",
    "last_name": r"^(?!.*first).*(last name|surname)",
    "name": r"\b(name|nom|nombre)\b",
    "class": r"\b(class|period|section)\b",
}


def asked_about(table: Table, among: Collection[int]) -> dict[str, int]:
    """The columns that say who answered, from titles such as "What is your name?"."""
    found = roles.recognise(table, roles.PERSON, among) if among else {}
    for role, pattern in _ASKS_FOR.items():
        fits = [at for at in among if re.search(pattern, words(table.headers[at].rstrip("2")))]
        if (fits := [at for at in fits if at not in found.values()]) and role not in found:
            found[role] = fits[0]
    return found


def respondents(
    table: Table, interview: Interview, found: dict[str, int], when: pd.Series
) -> pd.DataFrame | None:
    """Who each row is about; None until the user says which column tells."""
    picked = roles.chosen(table, interview)
    found = roles.overridden(found, {r: at for r, at in picked.items() if r in roles.PERSON})
    if not roles.identifies(found):
        missing = "Which column says who answered?"
        roles.offer(table, interview, roles.PERSON, found, missing=missing)
        return None
    roles.offer(table, interview, roles.PERSON, found)
    rows = roles.person_rows(table, found, date=when)
    if "email" in rows:
        rows["email"] = masked(rows["email"], ~rows["email"].str.contains("@").to_numpy(bool))
        known = [rows[role] for role in ("email", "name") if role in rows]
        rows["student"] = either(table.column(found.get("student")), *known)
    return rows.assign(attempt=numbered(rows, when))


def scored_answers(table: Table, rows: pd.DataFrame | None, scored: Sequence[int]) -> pd.DataFrame:
    """The answers to the questions at `scored`, each with its points in the next column."""
    if rows is None:
        return pd.DataFrame()
    items = distinct_items([table.headers[at] for at in scored])
    questions = [
        Question(item, table.column(at + 1), text=table.headers[at])
        for item, at in zip(items, scored, strict=True)
    ]
    return stack(rows, questions)
