"""Finding the header row and the layout of each sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mldcm_core.data.limits import PastLimit
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import words
from mldcm_core.errors import InputError
from mldcm_core.importers import shapes, sideways, stacked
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
_ANSWER = ("item", "score", "max_score", "response")

Found = tuple[Table, Extract]
Attempt = tuple[Found | InputError, Interview]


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
    results = {s: r for tables in headed.values() for s, r in _attempt(tables, interview).items()}
    usable = {
        sheet: (found, own)
        for sheet, (found, own) in results.items()
        if not isinstance(found, InputError)
        and (len(found[1].answers) or own.awaits("students_in"))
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
    blank = [sheet for sheet in sheets if sheet not in headed]
    if skipped := [s.title or s.file for s in (*results, *blank) if s not in usable]:
        interview.findings.notes.append(f"No answers were taken from {quoted(skipped, 10)}.")
    interview.findings.notes += [
        str(refusal)
        for sheet, (refusal, _) in results.items()
        if isinstance(refusal, InputError) and not _ASIDES.fullmatch(words(sheet.title))
    ]
    return [_titled(found, list(usable)) for found, _ in usable.values()]


def _attempt(tables: list[Table], interview: Interview) -> dict[Sheet, Attempt]:
    """Try a sheet, or each quiz on it, apart: one that is skipped then leaves nothing behind."""
    sheet, own = tables[0].sheet, Interview(interview.options, interview.known)
    try:
        table, extract = _by_tool(tables, own)
        parts = [] if extract else _stacked_quizzes(table, interview)
        if not parts:
            return {sheet: ((table, extract) if extract else _typed(table, own), own)}
    except PastLimit:
        raise
    except InputError as error:
        return {sheet: (error, own)}
    titles = quoted(dict.fromkeys(part.title for part in parts), 10)
    interview.findings.notes.append(
        f"{len(parts)} tables, one under another, are read as {titles}."
    )
    return {s: r for part in parts for s, r in _attempt([*candidates(part)], interview).items()}


def _stacked_quizzes(table: Table, interview: Interview) -> list[Sheet]:
    found, _ = _roles(table, Interview(interview.options))
    if not roles.identifies(found) or ("item" in found and "assessment" in found):
        return []
    return stacked.quiz_sheets(table, found)


def _titled(found: Found, sheets: Sequence[Sheet]) -> Found:
    """A workbook's only quiz takes the file's name, and each of several its sheet's."""
    table, extract = found
    several = sum(sheet.file == table.sheet.file for sheet in sheets) > 1
    title = table.sheet.title if several else extract.title or file_title(table)
    return table, replace(extract, title=title)


def extract_table(table: Table, interview: Interview) -> Found:
    """Read a table whose header is known."""
    _, extract = _by_tool([table], interview)
    return (table, extract) if extract else _typed(table, interview)


def _by_tool(tables: Sequence[Table], interview: Interview) -> tuple[Table, Extract | None]:
    """The first of these header rows that is recognised, with its answers if a tool made it."""
    for table in tables:
        if sum(map(bool, table.headers)) > 3:
            export = table.without_totals()
            for tool in _TOOLS:
                if extract := tool.read(export, interview):
                    return table, extract
        if _is_generic_header(table, interview, tables):
            return table, None
    return max(tables[:5], key=_fullness), None


def _fullness(table: Table) -> int:
    return sum(map(bool, table.headers)) + (not table.headers[0])


def _roles(table: Table, interview: Interview) -> tuple[dict[str, int], list[int]]:
    picked = roles.chosen(table, interview)
    found = roles.recognise(table, (*roles.PERSON, *roles.SITTING, *_ANSWER))
    return roles.overridden(found, picked), picked.get("questions", [])


def _is_generic_header(table: Table, interview: Interview, tables: Sequence[Table]) -> bool:
    """It names who answered, and no row just below does so with more headers."""
    quiet = Interview(interview.options)
    if not roles.identifies(_roles(table, quiet)[0]):
        return False
    below = tables[tables.index(table) + 1 :][:4]
    fuller = (other for other in below if _fullness(other) > _fullness(table))
    return not any(roles.identifies(_roles(other, quiet)[0]) for other in fuller)


def _typed(table: Table, interview: Interview) -> Found:
    upright = sideways.upright(table.without_furniture(), interview)
    if upright is None:
        return table, Extract("Table", pd.DataFrame())
    return upright, _generic(upright, interview)


def _generic(table: Table, interview: Interview) -> Extract:
    found, questions = _roles(table, interview)
    if len(table.body) and not interview.options.columns:
        corner = table.body[0].head(50).astype("str")
        nameless = not roles.identifies(found) and not table.headers[0]
        if nameless and corner.str.contains(r"[^\W\d]|[^\x00-\x7f]").all():
            found["name"] = 0
    if roles.identifies(found) and not questions:
        shapes.flag_strays(table, max(found.values()), interview)
    missing = ""
    if not roles.identifies(found):
        missing = "Which column says who the student is?"
    elif "item" in found and not questions:
        if "score" in found or "response" in found:
            return long.read(table, interview, found)
        missing = "Which column holds the score?"
    elif "score" in found and not questions and shapes.repeats_students(table, found):
        missing = "Which column says what the question is?"
    if missing:
        roles.offer(table, interview, roles.ROLES, found, missing=missing)
        return Extract("Table", pd.DataFrame())
    return wide.read(table, interview, found, questions)
