"""One file, read as far as it and the replies so far allow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from mldcm_core.data import sittings
from mldcm_core.data.headers import names_role
from mldcm_core.data.problems import FILE, ROW, Findings, Undecided
from mldcm_core.data.questions import question_name
from mldcm_core.data.text import combine, constant, either, from_codes, one_spelling, plain
from mldcm_core.data.tidy import check_identities, typed_columns
from mldcm_core.errors import Problem
from mldcm_core.importers import settle
from mldcm_core.importers.files import open_sheets
from mldcm_core.importers.identities import distinguish
from mldcm_core.importers.labels import Known
from mldcm_core.importers.layouts.extract import Extract
from mldcm_core.importers.marking import mark
from mldcm_core.importers.options import Interview, Options, Query
from mldcm_core.importers.recognise import Found, extract_sheets, extract_table
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.stacking import concatenate
from mldcm_core.importers.table import Table

DETAILS = ("name", "email", "class", "group")
_TEXT = ("student", "assessment", "item", "question", "text", *DETAILS)
_SHAPE = ("columns", "students_in")
"""No answer can be read while one of these options is open."""


@dataclass(frozen=True, eq=False)
class Reading:
    """A file's answers, with what was assumed and what is still open."""

    file: str
    layout: str
    answers: pd.DataFrame
    """The typed answers with their sources, text held as categories. See `table`."""
    source: Table
    notes: tuple[str, ...]
    queries: tuple[Query, ...]
    faults: tuple[Problem, ...]
    """The cells that could not be read, and were left empty."""

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """All that has to be put right in the file itself, contradictions between rows included."""
        if self.answers.empty or self.open_queries:
            return self.faults
        findings, table = Findings(list(self.faults)), self.answers.copy(deep=False)
        table["time"] = sittings.times(table, findings)
        table["attempt"] = sittings.attempts(table)
        sittings.counting(table, findings)
        return tuple(findings.problems)

    @property
    def open_queries(self) -> list[Query]:
        return [query for query in self.queries if query.is_open]

    @property
    def undecided(self) -> list[Undecided]:
        """The open queries as problems, for where there is nobody to ask."""
        return [Undecided(q.summary(), "", self.file, q.rows, q.option) for q in self.open_queries]

    @property
    def has_scores(self) -> bool:
        """False while it has none for want of an answer key, or of knowing what is where."""
        blocked = any(query.option in ("key", *_SHAPE) for query in self.open_queries)
        return not blocked or bool(self.answers["score"].notna().any())

    @property
    def ready(self) -> bool:
        return not self.open_queries and not self.problems

    @cached_property
    def preview(self) -> pd.DataFrame:
        return self.source.preview()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The tidy table: raw points, every attempt, unknowns empty."""
        answers = self.answers
        table = {name: plain(answers[name]) for name in ("student", "assessment")}
        table |= (
            {"date": answers["date"].dt.floor("D")}
            if "date" in answers
            else {"time": answers["time"]}
        )
        table |= {"item": plain(answers["item"]), "score": answers["score"]}
        table |= {"max_score": answers["max_score"], "attempt": self._attempts()}
        table |= {name: plain(answers[name]) for name in (*DETAILS, "question")}
        return pd.DataFrame(table, copy=False)

    def _attempts(self) -> pd.Series:
        """As given. Where times of day alone order the attempts, they are numbered here."""
        given = self.answers["attempt"]
        if "date" in self.answers and given.isna().all():
            day = self.answers["date"].dt.floor("D")
            if (self.answers["date"] > day).any():
                return pd.Series(sittings.attempts(self.answers.assign(time=day)), dtype="Int64")
        return given.astype("Int64")

    @cached_property
    def questions(self) -> pd.DataFrame:
        """`assessment, item, question, text, max_score`, in the file's order."""
        number, first = combine(self.answers["assessment"], self.answers["item"])
        rows = self.answers[["assessment", "item", "question", "text"]].iloc[first]
        top = self.answers["max_score"].groupby(number).max().to_numpy()
        return rows.astype("str").assign(max_score=top).reset_index(drop=True)

    @cached_property
    def students(self) -> pd.DataFrame:
        """`student, name, email, class, group`, and `sat`, with a bit for each assessment."""
        _, first = combine(*(self.answers[name] for name in ("student", "assessment", *DETAILS)))
        rows = self.answers.iloc[first]
        rows = rows[rows["student"] != ""]
        number, _ = combine(rows["student"])
        details = rows[["student", *DETAILS]].astype("str")
        students = details.mask(details == "").groupby(number).first().fillna("")
        sat = np.zeros(len(students), np.int64)
        np.bitwise_or.at(sat, number, 1 << rows["assessment"].array.codes.astype(np.int64) % 63)
        return students.assign(sat=sat).reset_index(drop=True)


def read_file(
    data: bytes, name: str, options: Options | None = None, known: Known | None = None
) -> Reading:
    """Read an export, a workbook or pasted cells. InputError means that no reply could help."""
    interview = Interview(options or Options(), known or Known())
    return _reading(name, extract_sheets(open_sheets(data, name), interview), interview)


def read_frame(frame: pd.DataFrame, name: str, options: Options, known: Known) -> Reading:
    """Read a DataFrame as if it were a file with its column names for a header."""
    interview = Interview(options, known)
    found = [extract_table(Table.of_frame(frame, name), interview)] if frame.shape[1] else []
    return _reading(name, [(t, replace(extract, title=name)) for t, extract in found], interview)


def _reading(name: str, found: Sequence[Found], interview: Interview) -> Reading:
    waiting = interview.awaits(*_SHAPE)
    if not found or not (any(len(extract.answers) for _, extract in found) or waiting):
        refuse(name, "There are no answers in it.", "Export it again once students have answered.")
    kind = _common_kind([extract for _, extract in found])
    if waiting:
        answers = _completed(pd.DataFrame({FILE: constant("", pd.RangeIndex(0)), ROW: 0}))
        answers = typed_columns(answers.assign(score=np.nan), interview.findings, None)
    else:
        answers = _settled(found, kind, interview)
    return Reading(
        name,
        kind.layout,
        answers,
        found[0][0].top(),
        tuple(dict.fromkeys(interview.findings.notes)),
        tuple(interview.queries),
        tuple(p for p in interview.findings.problems if getattr(p, "option", "") != "day_first"),
    )


def _common_kind(extracts: Sequence[Extract]) -> Extract:
    """What holds for a workbook whose sheets may have different layouts."""
    return replace(
        extracts[0],
        layout=", ".join(dict.fromkeys(extract.layout for extract in extracts)),
        generic=any(extract.generic for extract in extracts),
        one_row_each=all(extract.one_row_each for extract in extracts),
        lacks_maximum=any(extract.lacks_maximum for extract in extracts),
    )


def _settled(found: Sequence[Found], kind: Extract, interview: Interview) -> pd.DataFrame:
    own_name = interview.options.name if len({e.title for _, e in found}) == 1 else None
    raw = concatenate([_named(table, extract, own_name) for table, extract in found])
    raw["assessment"] = one_spelling(raw["assessment"])
    raw = _completed(mark(distinguish(raw, kind, interview), interview, kind.other_export))
    if raw.empty:
        refuse(found[0][0].sheet.file, "No question is left.", "Give at least one its answer.")
    check_identities(raw, interview.findings)
    answers = typed_columns(raw, interview.findings, settle.day_order(raw, interview))
    hints = {e.title: " ".join([e.title, *(c for row in t.above for c in row)]) for t, e in found}
    settle.dates(answers, kind, hints, interview)
    settle.maxima(answers, kind, interview)
    settle.odd_scores(answers, kind, interview)
    settle.zeros(answers, interview)
    return answers[[name for name in answers if name not in ("response", "key")]]


def _completed(raw: pd.DataFrame) -> pd.DataFrame:
    return raw.assign(**{name: constant("", raw.index) for name in _TEXT if name not in raw})


def _named(table: Table, extract: Extract, own_name: str | None) -> pd.DataFrame:
    """The answers with their assessment, question and any date that stands above the header."""
    raw = extract.answers.copy(deep=False)
    title = constant(extract.title, raw.index)
    if "assessment" not in raw:
        raw["assessment"] = title
    elif not extract.generic:
        raw["assessment"] = either(raw["assessment"], title)
    if own_name and own_name.strip() and raw["assessment"].nunique() == 1:
        raw["assessment"] = constant(own_name.strip(), raw.index)
    raw["assessment"] = one_spelling(raw["assessment"])
    if extract.shared_items:
        raw["question"] = either(raw["question"], raw["item"]) if "question" in raw else raw["item"]
    else:
        number, first = combine(raw["assessment"], raw["item"])
        pairs = zip(raw["assessment"].iloc[first], raw["item"].iloc[first], strict=True)
        raw["question"] = from_codes(number, (question_name(*pair) for pair in pairs))
    if "date" not in raw and "time" not in raw:
        raw["date"] = constant(_date_above(table), raw.index)
    return raw


def _date_above(table: Table) -> str:
    """What follows "Date" in the rows over the header, in the same cell or the next."""
    for row in table.above:
        cells = [part.strip() for cell in row for part in re.split(r"(?<=\D):", cell, maxsplit=1)]
        cells = list(filter(None, cells))
        for label, value in pairwise(cells):
            if names_role(label, ["date"]):
                return value
    return ""
