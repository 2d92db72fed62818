"""Quizzes one under another on a sheet, each with a header row of its own."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.headers import KNOWN_ROLES, names_role
from mldcm_core.data.numbers import score
from mldcm_core.data.text import clean, folded, words
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.files import Sheet
from mldcm_core.importers.layouts.bands import WHOLE_QUIZ
from mldcm_core.importers.layouts.extract import sheet_title
from mldcm_core.importers.layouts.roles import IDENTITY
from mldcm_core.importers.table import Table


def quiz_sheets(table: Table, found: Mapping[str, int]) -> list[Sheet]:
    """A sheet for each part; none where the header does not come again, or only at page breaks.

    Parts with one header and different students are one quiz's classes, and share its title.
    """
    at = next(found[role] for role in IDENTITY if role in found)
    table = _from_first_header(table, at)
    who = table.column(at).str.casefold()
    heads = who.index[who == table.headers[at].casefold()].tolist()
    if not heads:
        _refuse_bare_titles(table, who)
        return []
    filled = sum((table.column(other) != "").to_numpy(int) for other in range(len(table.headers)))
    students = who[(filled > 1) & (who != "")].drop(heads, errors="ignore")
    starts = [_caption_start(table, head, set(students)) for head in heads]
    captions = [
        table.above,
        *([_row(table, n) for n in range(*span)] for span in zip(starts, heads, strict=True)),
    ]
    students = students.drop(np.concatenate(list(map(np.arange, starts, heads))), errors="ignore")
    titles = _titles(captions)
    block = pd.Series(np.searchsorted(heads, students.index), students.index)
    # Without titles, a repeated header among dated or one-answer rows is only a page break.
    paged = ("date" in found or "item" in found) and not any(titles)
    told_apart = "assessment" in found or "attempt" in found or paged
    # Two classes may share a name or two, but not a quarter of them.
    recurring = block.groupby(students).nunique().gt(1).sum() * 4 >= block.value_counts().min()
    named = len(set(titles)) > 1 and all(WHOLE_QUIZ.match(words(title)) for title in titles)
    headers = {tuple(map(folded, row)) for row in (table.headers, *(_row(table, n) for n in heads))}
    if len(headers) == 1 and (told_apart or not (recurring or named)):
        if told_apart or not any(titles[1:]):
            return []
        titles = [sheet_title(table)] * len(titles)
    sheet, edges = table.sheet, [0, *(start - 1 for start in starts), None]
    return [
        replace(
            sheet,
            title=title or f"{sheet_title(table)}, table {number + 1}",
            cells=sheet.cells.iloc[edges[number] : edges[number + 1]],
        )
        for number, title in enumerate(titles)
    ]


def _from_first_header(table: Table, at: int) -> Table:
    """A short quiz over a longer one is at first taken for the longer one's title."""
    for position, row in enumerate(table.above):
        below = table.above[position + 1 : position + 3]
        scored = sum(any(cell and score(cell) for cell in line) for line in below)
        if row[at].casefold() == table.headers[at].casefold() and scored == 2:
            return Table.under(table.sheet, table.above[: position + 1])
    return table


def _row(table: Table, number: int) -> list[str]:
    return [clean(cell) for cell in table.body.loc[number]]


def _label(row: Sequence[str]) -> str:
    """Its first cell, up to any colon."""
    return folded(next(filter(None, row), "").partition(":")[0])


def _caption_start(table: Table, head: int, students: Collection[str]) -> int:
    """The first of the rows over a header that belong with it, and not with the quiz before."""
    labels = {_label(row) for row in table.above} | {""}
    start = head
    while start > table.body.index[0]:
        row = _row(table, start - 1)
        cells = [cell for cell in row if cell]
        dated = len(cells) == 2 and _is_date(cells[1])
        lone = len(cells) == 1 and cells[0].casefold() not in students
        if not (_label(row) in labels or lone or (dated and _is_heading(cells[0]))):
            break
        start -= 1
    return start


def _is_date(cell: str) -> bool:
    return not np.isnan(read_dates(pd.Series([cell])).day[0])


def _is_heading(cell: str) -> bool:
    return names_role(cell, ["date"]) or bool(WHOLE_QUIZ.match(words(cell)))


def _titles(captions: Sequence[Sequence[Sequence[str]]]) -> list[str]:
    """Over each header, the nearest text that is not over them all, or one that names a quiz."""
    texts = [
        [
            cell
            for row in rows
            if sum(map(bool, row)) <= 2 and not names_role(_label(row), ["date"])
            for cell in row
            if score(cell) is None and not names_role(cell, KNOWN_ROLES)
        ]
        for rows in captions
    ]
    common = set(texts[0]).intersection(*texts)
    own = ([cell for cell in cells[::-1] if cell not in common] for cells in texts)
    return [
        min(cells, key=lambda c: (not WHOLE_QUIZ.match(words(c)), _is_date(c)), default="")
        for cells in own
    ]


def _refuse_bare_titles(table: Table, who: pd.Series) -> None:
    """Without a header under it, "Quiz 2" would be taken for a student."""
    rows = who.index[who.str.fullmatch(r"(quiz|test|exam|assessment|week) ?\d+([ :].*)?")]
    if bare := tuple(n for n in rows[:100].tolist() if sum(map(bool, _row(table, n))) <= 2):
        what = "Several quizzes seem to be stacked under one header."
        remedy = "Repeat the header row under each quiz's title, or name them in a Quiz column."
        raise InputError([Problem(what, remedy, table.sheet.place, bare)])
