"""A typed table with its students across the top, turned to have them down the side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.headers import KNOWN_ROLES, find_columns, names_role
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import is_summary
from mldcm_core.importers.labels import Known, Looks, looks
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.cells import is_label, is_mark, is_remark, mostly
from mldcm_core.importers.options import Interview
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table

_QUESTION = r"(?i)(q|qu|question|item|problem)\.? ?\d{1,2}[a-z]?( .*)?|\d{1,2}[a-h]|.*\w ?[?=].*"
_SAMPLE = 500
_ABOUT_QUESTIONS = ("skill", "link", "item", "hours", "minutes", "duration", *roles.SITTING)

Verdict = Literal["rows", "columns", "ask", "skill map"]


@dataclass(frozen=True)
class _Edges:
    """The labels along a table's top and down its side."""

    corner: int
    """The position of the column that labels the rows."""
    role: str
    """What that column's header names: "student", "item", "skill", "blank" or "other"."""
    top: dict[int, str]
    side: list[str]


def upright(table: Table, interview: Interview) -> Table | None:
    """The table with a row for each student; None until the user says which way up it is."""
    if (edges := _edges(table)) is None:
        return table
    top, side = list(edges.top.values()), edges.side
    verdict = _by_lists(top, side, interview.known)
    if verdict == "rows" and not _lists_questions(edges):
        return table
    verdict = "skill map" if verdict == "rows" else verdict or _by_looks(table, edges)
    if verdict == "skill map":
        what = "This table has a row for each question and none for a student."
        remedy = "If it is the skill map, give it as that. The answers need students' names or IDs."
        refuse(table.sheet.place, what, remedy)
    if verdict == "rows" and interview.options.students_in is None:
        return table
    choices = {"columns": "Across the top", "rows": "Down the side"}
    text = (
        f"Are the students across the top ({quoted(top, 2)}) or down the side ({quoted(side, 2)})?"
    )
    (reply,) = interview.choose("students_in", text, choices, required=verdict != "columns")
    if reply == "columns":
        return _turned(table, edges, interview)
    return table if reply else None


def _edges(table: Table) -> _Edges | None:
    """None unless it is a grid of scores whose headers could be students'."""
    named = {at: header for at, header in enumerate(table.headers) if header}
    # Students' IDs are numbers too, so only a word or a letter marks a header as a question's.
    if table.body.empty or any(is_label(h) and not h.isdecimal() for h in named.values()):
        return None
    found = find_columns(table.headers, (*roles.IDENTITY, "item", "skill"))
    people = [found[role] for role in roles.IDENTITY if role in found]
    if people and "item" in found:
        return None
    table = table.top(_SAMPLE)
    if people:
        corner, role = min(people), "student"
    elif found:
        role, corner = next(iter(found.items()))
    else:
        filled = (at for at in range(len(table.headers)) if (table.column(at) != "").any())
        corner = next(filled, 0)
        role = "other" if table.headers[corner] else "blank"
    top = {
        at: header
        for at, header in named.items()
        if at > corner and not _describes(header) and not names_role(header, KNOWN_ROLES)
    }
    side = [label for label in table.column(corner) if label and not is_summary(label)]
    marked = sum(mostly(table.column(at), lambda c: len(c) == 1 or is_mark(c)) for at in top)
    dated = ~np.isnan(read_dates(pd.Series([*top.values()], dtype="str")).day)
    dated &= np.array([not header.isdecimal() for header in top.values()], bool)
    if not side or marked * 2 <= len(top) or dated.any():
        return None
    # With one score a row, a question comes again for each student.
    if find_columns(table.headers, ["score"]) and len(set(side)) * 2 <= len(side):
        return None
    return _Edges(corner, role, top, side)


def _describes(header: str) -> bool:
    return is_remark(header) or names_role(header, _ABOUT_QUESTIONS)


def _by_lists(top: Sequence[str], side: Sequence[str], known: Known) -> Verdict | None:
    across = known.lean(top) - known.lean(side)
    return None if abs(across) <= 0.5 else "columns" if across > 0 else "rows"


def _lists_questions(edges: _Edges) -> bool:
    numbered = pd.Series(edges.side).str.fullmatch(_QUESTION).sum() * 3 > len(edges.side)
    return edges.role == "item" or bool(numbered)


def _by_looks(table: Table, edges: _Edges) -> Verdict:
    top, side = looks(edges.top.values()), looks(edges.side)
    if _lists_questions(edges):
        # A 0/1 skill map has this very shape, so a single word may be a skill.
        sure: Mapping[Looks, Verdict] = {Looks.QUESTION: "skill map", Looks.STUDENT: "columns"}
        return sure.get(top, "ask")
    if top == Looks.QUESTION:
        return "rows"
    if edges.role == "skill" or side == Looks.QUESTION:
        # Beside other sheets it may be a summary by topic, and "Name" speaks against it.
        plain = top == Looks.WORD and table.sheet.alone and edges.role != "student"
        return "columns" if top == Looks.STUDENT or plain else "ask"
    details = find_columns(table.headers, (*roles.PERSON, *roles.SITTING))
    if edges.role == "other" or (edges.role == "student" and len(details) > 1):
        return "rows"
    if edges.side[:2] == ["1", "2"] and "student" not in details:
        return "rows" if any(map(is_label, edges.top.values())) else "ask"
    if all(len(header) <= 2 and header.isascii() for header in edges.top.values()):
        return "rows"
    if sum(any(map(str.isdigit, label)) for label in edges.side) * 2 > len(edges.side):
        return "rows" if edges.role == "student" or side == Looks.STUDENT else "ask"
    # Three weak signs, each for or against: the labels, the corner, and the shape, since a class
    # usually has more students than a quiz has topics.
    across, down = len(edges.top), len(edges.side)
    shape = (across > down) + (across >= 2 * down) if across > 2 else 0
    shape -= down >= 2 * across
    return "ask" if np.sign(top - side) - (edges.role == "student") + shape >= 0 else "rows"


def _turned(table: Table, edges: _Edges, interview: Interview) -> Table:
    """Columns that describe the questions, such as their quiz and date, go over the header."""
    columns = {at: [header, *table.column(at)] for at, header in enumerate(table.headers)}
    headers = columns.pop(edges.corner)
    if edges.role != "student":
        headers[0] = "Student"
    over = [at for at in columns if at < edges.corner or _describes(table.headers[at])]
    if others := [table.headers[at] for at in over if table.headers[at]]:
        interview.findings.notes.append(f"Columns not taken as students: {quoted(others, 10)}.")
    titles = [[*row, *[""] * (len(headers) - len(row))] for row in table.above]
    above = [*titles, *map(columns.pop, over)]
    body = pd.DataFrame(list(columns.values()), [at + 1 for at in columns], dtype="str")
    sheet = replace(table.sheet, turned=True)
    return Table(sheet, headers, body, above).without_furniture()
