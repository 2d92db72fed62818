"""What a typed table's cells and headers look like."""

import re
from collections.abc import Callable

import pandas as pd

from mldcm_core.data.numbers import UNOBSERVED, score
from mldcm_core.data.text import folded, where, words

_QUESTION_LABEL = re.compile(r"(q|qu|question|item|i|p|problem|task)? ?\d+ ?[a-z]?( \d+)?")
_NOT_QUESTIONS = re.compile(
    r"(\w+ )?(totals?|sum|percent(age)?|pct|average|avg|mean|grade|rank|comments?|notes?|remarks?)"
    r"( (score|points|marks?|correct|level|out of \d+|\d+))?|(raw|final|overall) (score|marks?)"
    r"|(num|number|no) (correct|right|wrong)|(score|points|marks?) (out of )?\d\d+"
    r"|no|nr|row|index|unnamed \d+|gender|sex|age|dob|date of birth|year( group)?|form|set|teacher"
    r"|school|room|seat|status|present|absent|version|duration|time (taken|spent)|minutes|phone"
    r"|password|ell|eal|iep|sen|feedback|level|"
)


def is_label(header: str) -> bool:
    return bool(_QUESTION_LABEL.fullmatch(words(header)))


def is_remark(header: str) -> bool:
    """Whether this heads totals, comments or the like."""
    return bool(_NOT_QUESTIONS.fullmatch(words(header)))


def is_score(cell: str) -> bool:
    return folded(cell) not in UNOBSERVED and score(cell) is not None


def is_mark(cell: str) -> bool:
    """A score, or the error of a formula that should have given one."""
    return is_score(cell) or cell.startswith("#")


def is_filled(cell: str) -> bool:
    return folded(cell) not in UNOBSERVED


def mostly(column: pd.Series, test: Callable[[str], bool]) -> bool:
    return bool(where(column, test).sum() * 2 > where(column, is_filled).sum())
