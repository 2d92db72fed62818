"""Edits to a gradebook's hours of teaching."""

from dataclasses import replace

import pandas as pd

from mldcm_core.data.lessons import checked_lessons
from mldcm_core.data.problems import Findings
from mldcm_core.importers.hours import hours_table
from mldcm_core.store.gradebook import Gradebook, refusal


def grid(book: Gradebook) -> pd.DataFrame:
    """Hours by day and skill, earliest first. Each quiz that they do not reach gets zeros."""
    table = pd.DataFrame(index=book.beyond_lessons.unique())
    if book.when in book.lessons and len(book.lessons):
        table = pd.concat([book.lessons.pivot_table("hours", book.when, "skill", "sum"), table])
    return table.reindex(columns=book.skills).astype(float).fillna(0).rename_axis(book.when)


def use_grid(book: Gradebook, hours: pd.DataFrame) -> Gradebook:
    """Take the lessons from a table laid out as `grid` is, where an empty cell is no hours."""
    cells = hours.astype(float).fillna(0).rename_axis(index=book.when, columns="skill").stack()
    rows = cells.rename("hours").reset_index()
    if rows.loc[rows["hours"] != 0, book.when].isna().any():
        raise refusal(f"A row with hours has no {book.when}.", "Fill it in, or delete the row.")
    return _use(book, rows, None)


def use_file(book: Gradebook, data: bytes, name: str, day_first: bool | None = None) -> Gradebook:
    return _use(book, hours_table(data, name), day_first)


def use_calendar(book: Gradebook) -> Gradebook:
    return replace(book, lessons=Gradebook(book.name).lessons)


def _use(book: Gradebook, table: pd.DataFrame, day_first: bool | None) -> Gradebook:
    findings, dated = Findings(), book.when == "date"
    lessons = checked_lessons(table, book.skills, book.tested_skills, dated, findings, day_first)
    findings.raise_if_any()
    assert lessons is not None
    if not lessons["hours"].any():
        raise refusal("All the hours are 0.", "Fill in the time spent on each skill.")
    return replace(book, lessons=lessons)
