"""What every layout produces, and the pieces that they build it from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import PurePosixPath
from typing import NoReturn, TypeAlias

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.problems import ROW
from mldcm_core.data.text import combine, constant, either, from_codes, labels_of
from mldcm_core.data.tidy import check_student_count
from mldcm_core.importers.files import FILE_TYPES
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table

Cells: TypeAlias = pd.Series | str
"""A column of categorical text, or one value for every row."""


@dataclass(frozen=True, eq=False)
class Extract:
    """A table's answers, one a row, still as the text that the file has.

    `answers` has `student, item, score` and its sources, and any of `assessment, date, time,
    attempt, max_score, name, email, class, group, text`. A `response` where `score` is empty
    and `unscored` is "1" awaits marking, by the row's `key` or the user's.
    """

    layout: str
    answers: pd.DataFrame
    title: str = ""
    """The assessment's name, where neither a column nor the file's name gives it."""
    generic: bool = False
    """Typed by someone, so that an odd value is more likely a slip than a tool's rule."""
    one_row_each: bool = True
    """Whether a student's answers share one row of the file."""
    shared_items: bool = False
    """Whether one item ID is one question on every assessment."""
    lacks_maximum: bool = False
    doubtful_date: str = ""
    """Why the date given may not be the day that it was taken."""
    other_export: str = ""
    """Where to get scores, for a layout that has only responses."""


@dataclass(frozen=True, eq=False)
class Question:
    """One question's columns in a table with a row for each student."""

    item: Cells
    score: Cells = ""
    max_score: Cells = ""
    text: Cells = ""
    response: Cells = ""
    key: Cells = ""
    unscored: Cells = ""
    assessment: Cells = ""
    date: Cells = ""


def file_title(table: Table, suffix: str = "") -> str:
    """The file's name, less its extension and what the exporting tool adds."""
    path = PurePosixPath(table.sheet.file)
    stem = str(path.with_suffix("")) if path.suffix.lower()[1:] in FILE_TYPES else str(path)
    stem = stem.removesuffix(".csv")
    if suffix:
        return re.sub(rf"\s*({suffix})( ?\(\d+\))?$", "", stem, flags=re.IGNORECASE) or stem
    return stem


def sheet_title(table: Table) -> str:
    """The sheet's name where its file has several, else the file's."""
    return file_title(table) if table.sheet.alone else table.sheet.title


def no_scores(table: Table, what: str, export: str) -> NoReturn:
    refuse(table.sheet.place, f"{what}, with no score for each question.", export)


def full_name(first: pd.Series, last: pd.Series) -> pd.Series:
    number, rows = combine(first, last)
    pairs = zip(first.iloc[rows], last.iloc[rows], strict=True)
    return from_codes(number, (f"{given} {family}".strip() for given, family in pairs), first.index)


def people(table: Table, ids: Sequence[int | None], **details: pd.Series) -> pd.DataFrame:
    """Who each row is about: the first of the `ids` columns that is filled, else e-mail or name."""
    for position in ids:
        if position is not None:
            check_student_count(table.body[position], table.sheet.place)
    known = [table.column(position) for position in ids]
    known += [details[role] for role in ("email", "name") if role in details]
    student = either(*known)
    check_student_count(student, table.sheet.place)
    return pd.DataFrame({"student": student, **details, **table.sources()})


def numbered(rows: pd.DataFrame, when: pd.Series, ties: str = "first") -> pd.Series:
    """Each student's rows numbered in order of time. With `ties="dense"`, equal times share one."""
    dates = read_dates(when)
    moment = pd.Series(np.nan_to_num(dates.day * 86400 + dates.seconds, nan=np.inf), rows.index)
    paper, _ = combine(*(rows[name] for name in ("student", "assessment") if name in rows))
    order = moment.groupby(paper).rank(ties).to_numpy(int)
    return from_codes(order, map(str, range(order.max(initial=0) + 1)), rows.index)


def stack(rows: pd.DataFrame, questions: Sequence[Question]) -> pd.DataFrame:
    """A row for each of `rows` and `questions`, except where the question's item is empty."""
    answers = rows.iloc[np.repeat(np.arange(len(rows)), len(questions))].reset_index(drop=True)
    for name in (field.name for field in fields(Question)):
        columns = [getattr(question, name) for question in questions]
        if name in ("item", "score") or any(not isinstance(c, str) or c for c in columns):
            answers[name] = _interleaved(columns, rows[ROW].index)
    shown = answers["item"] != ""
    return answers if shown.all() else answers[shown].reset_index(drop=True)


def _interleaved(columns: list[Cells], index: pd.Index) -> pd.Series:
    codes = np.empty((len(index), len(columns)), np.int32)
    labels: list[str] = []
    for position, cells in enumerate(columns):
        column = constant(cells, index) if isinstance(cells, str) else cells
        codes[:, position] = column.array.codes.astype(np.int32) + len(labels)
        labels += labels_of(column)
    return from_codes(codes.ravel(), labels)


def distinct_items(titles: Sequence[str]) -> list[str]:
    """Question titles as item names: a title that comes again is numbered."""
    seen: dict[str, int] = {}
    items = []
    for title in (" ".join(title.split()) or "Untitled question" for title in titles):
        seen[title] = seen.get(title, 0) + 1
        items.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return items
