"""From points to right or wrong."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.problems import Findings, counted
from mldcm_core.data.text import combine

_ROUNDING = 1e-6
_MARK_EDGES = (0.3, 0.5, 0.7)
"""Shares of a question's points. They keep apart every score of a question worth up to five."""
MARKS = len(_MARK_EDGES) + 1


def known_maxima(table: pd.DataFrame) -> NDArray[np.float64]:
    """Each row's maximum: its own, its question's, or 1 on an assessment scored 0 to 1."""
    maximum = table["max_score"].to_numpy()
    unknown = np.isnan(maximum)
    if not unknown.any():
        return maximum
    if not unknown.all():
        question, _ = combine(table["assessment"], table["item"])
        stated = table["max_score"].groupby(question).transform("max").to_numpy()
        maximum = np.where(unknown, stated, maximum)
        unknown = np.isnan(maximum)
    assessment = table["assessment"].array.codes
    above_one = unknown & (table["score"].to_numpy() > 1)
    in_points = np.bincount(assessment[above_one], minlength=assessment.max() + 1) > 0
    return np.where(unknown & ~in_points[assessment], 1.0, maximum)


def out_of_range(score: NDArray, maximum: NDArray) -> NDArray[np.bool_]:
    return (score < 0) | ((score > maximum + _ROUNDING) & (maximum > 0))


def right_or_wrong(
    table: pd.DataFrame, credit: float, allow_out_of_range: bool, findings: Findings
) -> NDArray[np.float64]:
    """1 for at least `credit` of the maximum, 0 for less, NaN where there is no score."""
    score, maximum = table["score"].to_numpy(), table["max_score"].to_numpy()
    findings.flag(
        table,
        np.isnan(maximum) & (score > 1),
        "Scores go above 1 but no maximum is given for {}.",
        "Add a max_score column, or correct the score.",
        "item",
        option="max_score",
    )
    if not allow_out_of_range:
        findings.flag(
            table,
            out_of_range(score, maximum),
            "The score is below zero or above the question's maximum: {}.",
            "Correct the score or the maximum, or say how to count it.",
            "score",
            option="out_of_range",
        )
    if partial := int(((score > 0) & (score < maximum - _ROUNDING)).sum()):
        needed = "full marks" if credit == 1 else f"at least {credit:.0%} of its points"
        findings.notes.append(
            f"{counted(partial, 'answer')} earned part marks. "
            f"An answer counts as right with {needed}."
        )
    return np.where(np.isnan(score), np.nan, score >= credit * maximum - _ROUNDING)


def part_marks(answers: pd.DataFrame) -> NDArray[np.int8]:
    """From 1 for nearly right to `MARKS` for barely any points; 0 for right, no points or empty."""
    score, maximum = answers["score"].to_numpy(), answers["max_score"].to_numpy()
    partial = (answers["correct"].to_numpy() == 0) & (score > 0)
    marks = np.zeros(len(answers), np.int8)
    shares = score[partial] / maximum[partial] + _ROUNDING
    marks[partial] = MARKS - np.searchsorted(_MARK_EDGES, shares)
    return marks
