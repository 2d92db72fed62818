"""Edits to a gradebook's overrides.

They are kept under the class's present names. Results that are out of date may still use older
ones, so students and skills are translated on the way in and out.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import pandas as pd

from mldcm_core.data.problems import quoted
from mldcm_core.results.cuts import MASTERED, NOT_YET
from mldcm_core.results.fit import Fit
from mldcm_core.results.overrides import CELL, evidence, no_overrides
from mldcm_core.store.gradebook import Gradebook, refusal
from mldcm_core.store.renames import renamed_since

LONGEST_NOTE = 500


def override(
    book: Gradebook, fit: Fit, student: str, skill: str, status: str, note: str | None = None
) -> Gradebook:
    """Give the teacher's own label, made today in view of these results.

    With no `note`, one that is there already stays.
    """
    if note is None:
        note = for_fit(book, fit).set_index(CELL)["note"].get((student, skill), "")
    if status not in (MASTERED, NOT_YET):
        raise refusal(f"There is no label {quoted([status])}.", "Choose mastered or not yet.")
    if len(note := note.strip()) > LONGEST_NOTE:
        raise refusal("The note is too long.", f"Keep it to {LONGEST_NOTE} characters.")
    cell = pd.DataFrame([(student, skill)], columns=CELL)
    row = cell.replace(renamed_since(book, fit))
    if not (book.roster["student"].isin(row["student"]).any() and row["skill"][0] in book.skills):
        what = "That student or skill is no longer in the class."
        raise refusal(what, "Update the results, and try again.")
    row = row.assign(status=status, note=note, made=pd.Timestamp(date.today()))
    row = row.join(evidence(fit, cell).add_prefix("seen_"))
    table = pd.concat([book.overrides, row.astype(no_overrides().dtypes)])
    return replace(book, overrides=_newest(table))


def withdraw(book: Gradebook, fit: Fit, student: str, skill: str) -> Gradebook:
    """Go back to the model's label."""
    cell = pd.DataFrame([(student, skill)], columns=CELL).replace(renamed_since(book, fit))
    chosen = book.overrides[CELL].eq(cell.iloc[0]).all(axis=1)
    return replace(book, overrides=book.overrides[~chosen].reset_index(drop=True))


def renamed(book: Gradebook, column: str, names: Mapping[str, str]) -> pd.DataFrame:
    """The overrides under new names of students or skills. Where two meet, the newer holds."""
    return _newest(book.overrides.replace({column: dict(names)}))


def for_fit(book: Gradebook, fit: Fit) -> pd.DataFrame:
    """The overrides, under the names that these results use as well."""
    table = book.overrides
    if table.empty:
        return table
    for column, names in renamed_since(book, fit).items():
        older = [table[table[column] == new].assign(**{column: old}) for old, new in names.items()]
        table = pd.concat([table, *older])
    return _newest(table)


def _newest(overrides: pd.DataFrame) -> pd.DataFrame:
    return overrides.drop_duplicates(CELL, keep="last", ignore_index=True)
