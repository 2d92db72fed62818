"""Any table with a row for each student and a column for each question."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core.data.headers import KNOWN_ROLES, names_role, squeezed
from mldcm_core.data.numbers import read_scores
from mldcm_core.data.problems import ROW, quoted
from mldcm_core.data.text import (
    combine,
    constant,
    folded,
    masked,
    phrases,
    where,
    words,
)
from mldcm_core.importers.layouts import bands, days, roles
from mldcm_core.importers.layouts.cells import (
    is_filled,
    is_label,
    is_mark,
    is_remark,
    is_score,
    mostly,
)
from mldcm_core.importers.layouts.extract import Extract, Question, no_scores, numbered, stack
from mldcm_core.importers.layouts.wide_rows import student_rows
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_STATED_MAXIMUM = re.compile(
    r"(.+?)\s*[(\[]\s*(?:(?:/|out of|max\.?:?)\s*([\d.,]+)"
    r"|([\d.,]+)\s*(?:pts?|points?|marks?))\s*[)\]]"
    r"|([a-z]*\.? ?\d+[a-z]?)\s+/\s*([\d.,]+)",
    re.IGNORECASE,
)
_PLAIN_BRACKETS = str.maketrans("（）［］", "()[]")
_MAXIMUM_COLUMN = r"(.+?)[ _-]+\(?(max(imum)?( score| points)?|out of|(points )?possible)\)?"
_YES_OR_NO = frozenset(phrases("true, false, yes, no, y, n"))


def read(
    table: Table, interview: Interview, found: Mapping[str, int], picked: Sequence[int]
) -> Extract:
    sitting = _sitting(table, found)
    found = {role: at for role, at in found.items() if role in (*roles.PERSON, *sitting)}
    rest = [at for at in range(len(table.headers)) if at not in found.values()]
    table, maxima, keys = student_rows(table, found, rest, interview)
    beside = _maximum_columns(table)
    cells = {at: table.column(at) for at in picked or rest if picked or at not in beside.values()}
    asked = list(picked) or _question_columns(table, cells, keys, interview)
    roles.offer(table, interview, roles.ROLES, found, asked)
    totals = not picked and all(
        bands.WHOLE_QUIZ.fullmatch(words(table.headers[at])) for at in asked
    )
    if totals and len(table.body):
        remedy = "Export the results question by question: one column, or one row, for each."
        no_scores(table, "This table lists students or their totals", remedy)
    more = {role: table.column(found[role]) for role in sitting if role in found}
    rows = roles.person_rows(table, found, **more)
    headings = {at: _heading(table.labels[at] if picked else table.headers[at]) for at in asked}
    items = {at: item for at, (item, _) in headings.items()}
    band = bands.over({} if "assessment" in found else items, table)
    if not band:
        rows = days.with_quizzes(rows, table, interview)
    if "attempt" not in rows and "time" not in rows:
        rows["attempt"] = numbered(rows, table.column(found.get("date")), "dense")
    names = Counter((band.get(at), item) for at, item in items.items())
    if twice := [item for (_, item), count in names.items() if count > 1]:
        what, remedy = f"Two questions are called {quoted(twice)}.", "Give each a name of its own."
        interview.findings.add(rows, what, remedy)
    unmarked = _unmarked({at: cells[at] for at in asked}, headings, keys, interview)
    questions = []
    for at, (item, maximum) in headings.items():
        stated = table.column(beside[at]) if at in beside else maximum or maxima.get(at, "")
        quiz, date = band.get(at, ("", ""))
        text = "" if is_label(item) else item
        question = Question(item, cells[at], stated, text, assessment=quiz, date=date)
        if at in unmarked:
            key = keys.get(at, "")
            question = replace(question, score="", response=cells[at], key=key, unscored="1")
        questions.append(question)
    layout = f"Table with a column for each {'student' if table.sheet.turned else 'question'}"
    return Extract(layout, _asked_only(stack(rows, questions), interview), generic=True)


def _sitting(table: Table, found: Mapping[str, int]) -> tuple[str, ...]:
    """On a single quiz, a column called "Time" is how long it took."""
    weekly = table.named("week").nunique() > 1 and found.get("time") == table.find("week")
    timed = ("assessment" in found or weekly) and "date" not in found
    return ("assessment", "time" if timed else "date", "attempt")


def _heading(header: str) -> tuple[str, str]:
    """The question's name, and the maximum that a header such as "Q1 (2 pts)" states."""
    header = " ".join(header.split())
    stated = _STATED_MAXIMUM.fullmatch(header.translate(_PLAIN_BRACKETS))
    if stated is None or (stated[4] and stated[4][0].isdigit() and "/ " in header):
        return header, ""
    item, maximum = filter(None, stated.groups())
    return item, maximum


def _maximum_columns(table: Table) -> dict[int, int]:
    """For "Q1", the column "Q1 max" that follows it."""
    return {
        at - 1: at
        for at, header in table.matching(_MAXIMUM_COLUMN).items()
        if at and table.keys[at - 1].removesuffix("score") == squeezed(header[1])
    }


def _question_columns(
    table: Table, cells: Mapping[int, pd.Series], keys: Mapping[int, str], interview: Interview
) -> list[int]:
    """The columns of scores or of chosen answers. Remarks, totals and the like are left out."""
    asked: list[int] = []
    wordy, other = [], []
    for at, column in cells.items():
        header, filled = table.headers[at], where(column, is_filled)
        if not filled.any():
            continue
        if is_remark(header) or names_role(header, KNOWN_ROLES):
            other += [at] if header else []
        elif at in keys or is_label(header) or mostly(column, is_mark):
            asked.append(at)
        else:
            wordy.append(at)
    # Beside real scores a column of words is a remark. With none, it is what students answered.
    answered = not any(mostly(cells[at], is_score) for at in asked) and len(wordy) > 1
    keyed = [at for at in wordy if answered or _keyed(table.headers[at], interview)]
    if left := sorted({*other, *wordy} - set(keyed)):
        names = quoted((table.headers[at] for at in left), 10)
        interview.findings.notes.append(f"Columns not taken as questions: {names}.")
    return sorted(asked + keyed)


def _keyed(item: str, interview: Interview) -> bool:
    given = interview.options.key
    return isinstance(given, Mapping) and any(
        folded(subject) == folded(item) or folded(subject).endswith(f": {folded(item)}")
        for subject in given
    )


def _unmarked(
    cells: Mapping[int, pd.Series],
    headings: Mapping[int, tuple[str, str]],
    keys: Mapping[int, str],
    interview: Interview,
) -> set[int]:
    """The columns that hold what students answered rather than what they scored."""
    unmarked = {at for at, column in cells.items() if not mostly(column, is_mark)}
    unmarked = {at for at in unmarked if where(cells[at], is_filled).any()}
    in_order = interview.options.key
    mostly_answers = len(unmarked) * 2 > len(cells)
    whole_key = isinstance(in_order, Sequence) and len(in_order) == len(cells)
    for at, column in cells.items():
        marks = where(column, lambda cell: not is_filled(cell) or cell in ("0", "1")).all()
        keyed = whole_key or _keyed(headings[at][0], interview)
        if at in keys or (keyed and (unmarked or not marks)) or (mostly_answers and not marks):
            unmarked.add(at)
    doubtful = {
        at
        for at, column in cells.items()
        if at not in keys and mostly(column, lambda cell: folded(cell) in _YES_OR_NO)
    }
    if doubtful and unmarked - doubtful:
        return unmarked | doubtful
    if doubtful:
        text = "Do true and false, or yes and no, say whether each answer was right?"
        choices = {"marks": "Yes, they are marks", "answers": "No, they are what students answered"}
        if interview.choose("true_false", text, choices, required=not unmarked) == ["answers"]:
            return unmarked | doubtful
    return unmarked


def _asked_only(answers: pd.DataFrame, interview: Interview) -> pd.DataFrame:
    """Drop the columns that an assessment leaves empty, and ask what other empty cells mean."""
    quiz = answers["assessment"] if "assessment" in answers else constant("", answers.index)
    filled = (answers["score"] != "").to_numpy()
    unscored = (answers["unscored"] != "").to_numpy() if "unscored" in answers else filled & False
    if unscored.any():
        filled = filled | (answers["response"] != "").to_numpy()
    question, _ = combine(quiz, answers["item"])
    used = np.bincount(question, filled)[question] > 0
    paper, _ = combine(answers[ROW], quiz)
    scores = where(answers["score"], is_score)
    skipped = used & ~filled & ~unscored & (np.bincount(paper, scores)[paper] > 0)
    if skipped.any():
        text = f"What does an empty cell mean, for a student with other scores ({skipped.sum():,})?"
        choices = {"unobserved": "Not asked or not marked", "wrong": "Skipped, so wrong"}
        # Where only right answers are marked, taking blanks as unobserved makes everyone perfect.
        points = read_scores(answers["score"], np.ones(len(answers))).points
        only_ticks = bool((points[scores] == 1).all())
        if interview.choose("blanks", text, choices, required=only_ticks) == ["wrong"]:
            answers["score"] = masked(answers["score"], skipped, "0")
    return answers if used.all() else answers[used].reset_index(drop=True)
