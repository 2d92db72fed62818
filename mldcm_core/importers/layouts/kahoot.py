"""Kahoot reports."""

import re
from collections.abc import Sequence

import numpy as np

from mldcm_core.data.dates import read_dates
from mldcm_core.data.numbers import read_numbers
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import as_text, constant, from_codes, relabel, where
from mldcm_core.importers.files import Sheet
from mldcm_core.importers.layouts.extract import Extract, file_title, people
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

LAYOUT = "Kahoot"
_UNSCORED = re.compile(r"poll|survey|word ?cloud|brainstorm|open.?ended|slide|scale|drop", re.I)


def read(table: Table, interview: Interview, book: Sequence[Sheet]) -> Extract | None:
    """The raw data sheet: a row for each player and question. Its points reward speed."""
    player = table.find("player", "players")
    if None in (
        player,
        table.find("question number"),
        table.find("correct"),
        table.find("incorrect"),
    ):
        return None
    table = table.without_furniture()
    kinds = {s.title.split()[0]: s.title for s in book if re.match(r"\d+ ", s.title)}
    numbers = table.named("question number")
    polls = where(numbers, lambda n: _UNSCORED.search(n + kinds.get(n, "")))
    if polls.any():
        left_out = quoted(numbers[polls].unique())
        interview.findings.notes.append(f"Left out as having no right answer: {left_out}.")
    table = table.only(~polls)
    index = table.body.index
    title, day = _overview(book)
    answers = people(table, [player], name=table.column(player)).assign(
        item=relabel(table.named("question number"), lambda n: n.partition(" ")[0]),
        text=table.named("question"),
        score=from_codes(
            (read_numbers(table.named("correct"))[0] > 0).astype(np.int8), "01", index
        ),
        max_score=constant("1", index),
        attempt=constant("1", index),
        date=constant(day, index),
    )
    title = title or file_title(table)
    return Extract(LAYOUT, answers.reset_index(drop=True), title, one_row_each=False)


def _overview(book: Sequence[Sheet]) -> tuple[str, str]:
    """The title and the day played, from the top of the first sheet."""
    top = book[0].cells.iloc[:6, :2]
    if top.shape[1] == 2:
        values = as_text(top[1])
        if (dated := ~np.isnan(read_dates(values).day)).any():
            return str(top[0][top[0] != ""].head(1).sum()).strip(), values[dated].iloc[0]
    return "", ""
