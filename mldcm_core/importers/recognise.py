"""Finding the header row and the layout of each sheet."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mldcm_core.data.limits import PastLimit
from mldcm_core.data.numbers import number
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import where, words
from mldcm_core.errors import InputError
from mldcm_core.importers.files import Sheet
from mldcm_core.importers.layouts import (
    canvas_classic,
    canvas_new_quizzes,
    google_forms,
    google_sheet,
    gradescope,
    kahoot,
    long,
    microsoft_forms,
    moodle,
    roles,
    wide,
    zipgrade,
)
from mldcm_core.importers.layouts.extract import Extract, file_title
from mldcm_core.importers.options import Interview
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table, candidates

_TOOLS = (
    canvas_new_quizzes,
    google_forms,
    zipgrade,
    gradescope,
    canvas_classic,
    microsoft_forms,
    google_sheet,
    moodle,
)
_ASIDES = re.compile(
    r"roster|class list|students|skills?( map)?|(answer )?key|summary|totals|overview|notes"
    r"|instructions|read ?me"
)
_QUESTION_NUMBER = r"(?i)q(uestion)? ?\d{1,2}[a-z]?"
_SITTING = ("assessment", "date", "time", "attempt")
_ANSWER = ("item", "score", "max_score", "response")

Found = tuple[Table, Extract]


def extract_sheets(sheets: Sequence[Sheet], interview: Interview) -> list[Found]:
    """The sheets that hold answers. If none does, the likeliest, with no answers."""
    headed = {sheet: tables for sheet in sheets if (tables := list(candidates(sheet)))}
    for sheet, tables in headed.items():
        book = [other for other in sheets if other.file == sheet.file]
        for table in tables[:3]:
            if played := kahoot.read(table, interview, book):
                rest = [other for other in sheets if other not in book]
                others = extract_sheets(rest, interview) if rest else []
                return [(table, played), *(found for found in others if len(found[1].answers))]
    results = {sheet: _attempt(tables, interview) for sheet, tables in headed.items()}
    usable = {
        sheet: (found, own)
        for sheet, (found, own) in results.items()
        if not isinstance(found, InputError) and len(found[1].answers)
    }
    usable = {s: r for s, r in usable.items() if not _ASIDES.fullmatch(words(s.title))} or usable
    if not usable and results:
        sheet = max(results, key=lambda s: s.cells.size)
        if isinstance(found := results[sheet][0], InputError):
            raise found
        usable = {sheet: (found, results[sheet][1])}
    for _, own in usable.values():
        interview.findings.problems += own.findings.problems
        interview.findings.notes += own.findings.notes
        asked = {query.option for query in interview.queries}
        interview.queries += [query for query in own.queries if query.option not in asked]
    if skipped := [sheet.title or sheet.file for sheet in sheets if sheet not in usable]:
        interview.findings.notes.append(f"No answers were taken from {quoted(skipped, 10)}.")
    return [_titled(found, list(usable)) for found, _ in usable.values()]


def _attempt(tables: list[Table], interview: Interview) -> tuple[Found | InputError, Interview]:
    """Try a sheet apart from the rest, so that one that is skipped leaves nothing behind."""
    own = Interview(interview.options)
    try:
        return extract_table(tables, own), own
    except PastLimit:
        raise
    except InputError as error:
        return error, own


def _titled(found: Found, sheets: Sequence[Sheet]) -> Found:
    """A workbook's only quiz takes the file's name, and each of several its sheet's."""
    table, extract = found
    several = sum(sheet.file == table.sheet.file for sheet in sheets) > 1
    title = table.sheet.title if several else extract.title or file_title(table)
    return table, replace(extract, title=title)


def extract_table(tables: Sequence[Table], interview: Interview) -> Found:
    """Read under the first of these header rows that some layout recognises."""
    for table in tables:
        if sum(map(bool, table.headers)) > 3:
            for tool in _TOOLS:
                if extract := tool.read(table, interview):
                    return table, extract
        if _is_generic_header(table, interview, tables):
            return _generic(table.without_furniture(), interview)
    return _generic(max(tables[:5], key=_fullness).without_furniture(), interview)


def _fullness(table: Table) -> int:
    return sum(map(bool, table.headers)) + (not table.headers[0])


def _roles(table: Table, interview: Interview) -> tuple[dict[str, int], list[int]]:
    picked = roles.chosen(table, interview)
    found = roles.recognise(table, (*roles.PERSON, *_SITTING, *_ANSWER))
    return roles.overridden(found, picked), picked.get("questions", [])


def _is_generic_header(table: Table, interview: Interview, tables: Sequence[Table]) -> bool:
    """It names who answered, and no row just below does so with more headers."""
    quiet = Interview(interview.options)
    if not roles.identifies(_roles(table, quiet)[0]):
        return False
    below = tables[tables.index(table) + 1 :][:4]
    fuller = (other for other in below if _fullness(other) > _fullness(table))
    return not any(roles.identifies(_roles(other, quiet)[0]) for other in fuller)


def _generic(table: Table, interview: Interview) -> Found:
    found, questions = _roles(table, interview)
    if not roles.identifies(found) and len(table.body) and not interview.options.columns:
        corner = table.body[0].head(50).astype("str")
        if corner.is_unique and corner.str.fullmatch(_QUESTION_NUMBER).mean() > 0.5:
            what = "This table has a row for each question and none for a student."
            remedy = "If its columns are students, copy it and paste it transposed."
            refuse(table.sheet.place, what, remedy)
        if not table.headers[0] and corner.str.contains(r"[^\W\d]|[^\x00-\x7f]").all():
            found["name"] = 0
    if roles.identifies(found) and not questions:
        _flag_strays(table, max(found.values()), interview)
    missing = ""
    if not roles.identifies(found):
        missing = "Which column says who the student is?"
    elif "item" in found and not questions:
        if "score" in found or "response" in found:
            return table, long.read(table, interview, found)
        missing = "Which column holds the score?"
    elif "score" in found and not questions and _repeats_students(table, found):
        missing = "Which column says what the question is?"
    if missing:
        roles.offer(table, interview, roles.ROLES, found, missing=missing)
        return table, Extract("Table", pd.DataFrame())
    return table, wide.read(table, interview, found, questions)


def _flag_strays(table: Table, after: int, interview: Interview) -> None:
    """A number under no header has usually slipped, as 0,5 does in a file cut at commas."""
    for position in range(after + 1, len(table.headers)):
        if table.headers[position]:
            continue
        if (stray := where(table.column(position), lambda c: not math.isnan(number(c)))).any():
            interview.findings.flag(
                pd.DataFrame(table.sources()),
                stray,
                "There is a number in a column with no header.",
                "Name the column, or check that the row's cells have not slipped.",
            )


def _repeats_students(table: Table, found: dict[str, int]) -> bool:
    """Whether there are several rows to a sitting, as there are with a row for each answer."""
    known = [at for role, at in found.items() if role in (*roles.IDENTITY, *_SITTING)]
    return bool(table.body[known].head(2000).duplicated().mean() >= 0.5)
