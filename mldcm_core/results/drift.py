"""Repeated questions that are easier on one assessment than on another.

The model gives a repeated question one difficulty, and so takes any change in its answers for
growth. Here its answers are regressed on each student's chance of its skills, as judged from their
other answers, with and without a level for each assessment. Real growth is in those chances, so
what the levels add is drift.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cavity import Evidence, evidence
from mldcm_core.results.checks import FALSE_ALARMS
from mldcm_core.results.fit import Fit

DRIFTS = "drifts"
LEAST_DRIFT = 0.1
"""In a large class a smaller change would be detected too, and would not matter."""
FEWEST_ANSWERS = 10
FEWEST_QUESTIONS = 3
"""With fewer on a skill at an assessment, an easier question cannot be told from growth."""


def question_drift(fit: Fit) -> pd.DataFrame:
    """By question, for those that can be checked: `drift`, the widest change in the chance of a
    right answer, between `drift_from` and the later `drift_to`; `drift_p_value`; and `drifts`,
    with a Bonferroni bound on flagging any question at all."""
    seen, names = evidence(fit), fit.classroom.assessments.index
    usable = _usable(seen, len(names))
    rows = {}
    places = np.flatnonzero(usable[seen.question, seen.assessment])
    for question, own in pd.Series(places).groupby(seen.question[places]):
        asked, which = np.unique(seen.assessment[own], return_inverse=True)
        levels, p_value = _levels(seen.correct[own], seen.own[own], which)
        first, last = sorted([levels.argmin(), levels.argmax()])
        change = np.clip(levels[last] - levels[first], -1, 1)
        rows[seen.questions[question]] = (change, *names[asked[[first, last]]], p_value)
    kinds = {"drift": float, "drift_from": "str", "drift_to": "str", "drift_p_value": float}
    table = pd.DataFrame(list(rows.values()), list(rows), list(kinds)).astype(kinds)
    unlikely = table["drift_p_value"] * len(table) < FALSE_ALARMS
    return table.assign(drifts=unlikely & (table["drift"].abs() >= LEAST_DRIFT))


def _usable(seen: Evidence, assessments: int) -> NDArray[np.bool_]:
    """`[question, assessment]`, for questions with at least two such askings."""
    cell = seen.question * assessments + seen.assessment
    answers = np.bincount(cell, minlength=len(seen.questions) * assessments)
    asked = answers.reshape(-1, assessments) >= FEWEST_ANSWERS
    thin = seen.tagged.T.astype(float) @ asked < FEWEST_QUESTIONS
    usable = asked & ~(seen.tagged @ thin)
    return usable & (usable.sum(axis=1, keepdims=True) > 1)


def _levels(
    correct: NDArray[np.intp], chance: NDArray[np.float64], which: NDArray[np.intp]
) -> tuple[NDArray[np.float64], float]:
    """Each asking's chance of a right answer at equal skill, less a constant, and the p-value of
    the score test that they are all the same."""
    from scipy.special import chdtrc  # Slow to import, and no fit needs it.

    def regress(levels: NDArray, weight: NDArray) -> tuple[NDArray, NDArray]:
        design = np.column_stack([levels, chance])
        terms = np.linalg.lstsq(design * weight[:, None], correct * weight)[0]
        return terms[:-1], design @ terms

    ones = np.ones(len(correct))
    # Near 0 or 1, a few answers would carry all the weight.
    expected = regress(ones, ones)[1].clip(0.1, 0.9)
    weight = (expected * (1 - expected)) ** -0.5
    _, steady = regress(ones, weight)
    levels, drifting = regress(np.eye(which.max() + 1)[which], weight)
    return levels, float(chdtrc(len(levels) - 1, (((drifting - steady) * weight) ** 2).sum()))
