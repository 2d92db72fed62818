"""Beside each problem, the option that would settle it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from mldcm_core.errors import InputError, Problem

_HOW = {
    "date": 'Use --date 2026-10-05, or --date "QUIZ=2026-10-05" for each quiz.',
    "day_first": "Use --day-first or --month-first.",
    "max_score": "Use --max 2 for all, --max QUESTION=2 for each, or --max highest.",
    "key": "Use --key B,A,D in the questions' order, or --key FILE with item and key columns.",
    "columns": 'Use --column ROLE=HEADER, such as --column "student=Pupil code".',
    "students_in": "Use --students-in columns for across the top, or --students-in rows.",
    "true_false": "Use --true-false marks or --true-false answers.",
    "blanks": "Use --blanks wrong or --blanks unobserved.",
    "out_of_range": "Correct them, or use --out-of-range count or --out-of-range unobserved.",
    "several_days": "Use --several-days retakes or --several-days quizzes, or add a Quiz column.",
    "same_name": "Use --same-name different or --same-name retake, or add an ID column.",
    "same": 'Use --same "NAME=ID" for each, or --near-matches accept or separate.',
    "group_by": "If the roster calls them something else, use --group-by HEADER.",
    "set_aside": "Use --set-aside to agree.",
}


def hinted(problem: Problem) -> Problem:
    how = _HOW.get(getattr(problem, "option", ""), "")
    return replace(problem, remedy=f"{problem.remedy} {how}".strip())


@contextmanager
def hints() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(map(hinted, error.problems)) from None
