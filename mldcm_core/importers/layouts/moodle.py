"""Moodle quizzes: the Grades report, in any language."""

import re

from mldcm_core.data.numbers import number, score
from mldcm_core.data.text import masked, relabel, where
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.extract import (
    Extract,
    Question,
    file_title,
    no_scores,
    numbered,
    stack,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

EXPORT = 'In Moodle, open Results, then Grades, with "Marks for each question" on, and download.'
_TIME_OF_DAY = re.compile(r"\d:\d\d")


def read(table: Table, interview: Interview) -> Extract | None:
    """State, start, end and duration come before "Grade/10.00", and "Q. 1 /1.00" after it."""
    total = min(table.matching(r"[^\d/]*[^\d\s/]/\d+([.,]\d+)?"), default=0)
    if total < 6:
        return None
    table = table.without_furniture()
    # Rows of averages have no state, not even a dash.
    table = table.only(where(table.column(total - 4), bool))
    started, completed = table.column(total - 3), table.column(total - 2)
    sat, finished = where(started, _TIME_OF_DAY.search), where(completed, _TIME_OF_DAY.search)
    if not sat.any() and table.find("started", "started on") is None:
        return None
    marks = {at: m for at, m in table.matching(r"(.+?)\s*/(\d+(?:[.,]\d+)?)").items() if at > total}
    if spaced := {at: m for at, m in marks.items() if re.search(r"\s/", m[0])}:
        marks = spaced
    if not marks:
        no_scores(table, "This Moodle report has only totals or responses", EXPORT)
    found = roles.recognise(table, roles.PERSON, range(total))
    if "first_name" not in found or "last_name" not in found:
        found = {role: at for role, at in found.items() if at > 1} | {
            "last_name": 0,
            "first_name": 1,
        }
    if emails := [at for at in range(total - 4) if table.column(at).str.contains("@").any()]:
        found.setdefault("email", emails[0])
    if not finished.any() and table.find("completed") is None:
        return None
    finished |= where(completed, lambda cell: cell not in ("", "-"))
    rows = roles.person_rows(table, found, date=masked(completed, ~finished))
    rows["attempt"] = masked(numbered(rows, started), ~(sat | finished))
    questions = [
        Question(mark[1], masked(relabel(table.column(at), _points), ~finished), mark[2])
        for at, mark in marks.items()
        if number(mark[2]) > 0
    ]
    return Extract("Moodle quiz", stack(rows, questions), file_title(table, "-grades"))


def _points(cell: str) -> str:
    """In a finished attempt a dash is a skipped question, and words say that a mark is awaited."""
    if cell == "-":
        return "0"
    return "" if score(cell) is None and not re.search(r"\d", cell) else cell
