"""What a typed table's cells and headers look like."""

import re
from collections.abc import Callable

import pandas as pd

from mldcm_core.data.numbers import UNOBSERVED, score
from mldcm_core.data.text import folded, where, words

_QUESTION_LABEL = re.compile(r"(q|qu|question|item|i|p|problem|task)? ?\d+ ?[a-z]?( \d+)?")


def is_label(header: str) -> bool:
    return bool(_QUESTION_LABEL.fullmatch(words(header)))


def is_score(cell: str) -> bool:
    return folded(cell) not in UNOBSERVED and score(cell) is not None


def is_mark(cell: str) -> bool:
    """A score, or the error of a formula that should have given one."""
    return is_score(cell) or cell.startswith("#")


def is_filled(cell: str) -> bool:
    return folded(cell) not in UNOBSERVED


def mostly(column: pd.Series, test: Callable[[str], bool]) -> bool:
    return bool(where(column, test).sum() * 2 > where(column, is_filled).sum())
