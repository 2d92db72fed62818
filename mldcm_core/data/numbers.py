"""Numbers and scores as people type them."""

import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.text import as_text, folded, labels_of, phrases, spread

UNOBSERVED = frozenset(
    phrases(
        ", -, --, ., ?, na, n/a, #n/a, n.a., nan, <na>, null, none, missing, absent, abs, excused, "
        "ex, exempt, ungraded, unmarked, not graded, not marked, not yet graded, requires grading, "
        "not shown"
    )
)
RIGHT = frozenset(phrases("✓, ✔, ✅, ☑, √, correct, right, true, yes, y"))
WRONG = frozenset(
    phrases(
        "✗, ✘, ✕, ✖, ❌, ☒, ×, x, incorrect, wrong, false, no, n, "
        "skipped, omitted, blank, unanswered, no answer"
    )
)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_UNIT = re.compile(r" ?(pts?|points?|marks?)\.?$")
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of|of) ?(.+)")


@dataclass(frozen=True)
class Scores:
    """A column of scores, row by row."""

    points: NDArray[np.float64]
    maximum: NDArray[np.float64]
    """As given, or as a cell such as "1 / 2" says; NaN where unknown."""
    unreadable: NDArray[np.bool_]


def number(text: str) -> float:
    """A number with a decimal point or comma; NaN for anything else."""
    text = text if text.isascii() else folded(text)
    text = text.strip()
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return value if math.isfinite(value) else math.nan


def read_numbers(column: pd.Series) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values, NaN where empty, and the rows that hold something else.

    "1,234" is read only when other cells show that the comma marks decimals.
    """
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float, na_value=np.nan)
        infinite = np.isinf(values)
        return (np.where(infinite, np.nan, values) if infinite.any() else values), infinite
    column = as_text(column)
    labels = labels_of(column)
    values = np.array([number(label) for label in labels])
    commas = [i for i, label in enumerate(labels) if "," in label and not np.isnan(values[i])]
    if all(_THOUSANDS.fullmatch(labels[i]) for i in commas):
        values[commas] = np.nan
    unreadable = np.isnan(values)
    unreadable[unreadable] = [
        folded(labels[i]) not in UNOBSERVED for i in np.flatnonzero(unreadable)
    ]
    return spread(column, values), spread(column, unreadable)


def score(text: str) -> tuple[float, float, bool] | None:
    """A cell's points, the maximum it states, and whether it is a mark; None if it is no score."""
    text = folded(text).rstrip("\ufe0f")
    if text in UNOBSERVED:
        return math.nan, math.nan, False
    if (word := text.rstrip(".")) in RIGHT or word in WRONG:
        return float(word in RIGHT), math.nan, True
    text = _UNIT.sub("", text)
    earned, possible = text, None
    if text.endswith("%"):
        earned, possible = text[:-1], "100"
    elif parts := _OUT_OF.fullmatch(text):
        earned, possible = parts.groups()
    points, maximum = number(earned), number(possible or "")
    if (math.isnan(points) and earned != "--") or (possible and math.isnan(maximum)):
        return None
    return points, maximum, False


def read_scores(column: pd.Series, maximum: NDArray[np.float64]) -> Scores:
    """Points from numbers, fractions, ticks and words. A tick earns the question's maximum."""
    if pd.api.types.is_numeric_dtype(column):
        points, unreadable = read_numbers(column)
        return Scores(points, maximum, unreadable)
    column = as_text(column)
    cells = [score(label) for label in labels_of(column)]
    earned, stated, is_mark = np.array([cell or (np.nan, np.nan, 0) for cell in cells]).T
    points = spread(column, earned)
    if not np.isnan(stated).all():
        maximum = np.where(spread(column, np.isnan(stated)), maximum, spread(column, stated))
    if is_mark.any():
        marked = spread(column, is_mark > 0)
        # Among points of unknown maximum, a tick's worth is unknown too; 1 of 1 says it exactly.
        maximum = np.where(marked & np.isnan(maximum), 1.0, maximum)
        points = np.where(marked, points * maximum, points)
    return Scores(points, maximum, spread(column, [cell is None for cell in cells]))
