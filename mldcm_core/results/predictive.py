"""Do the class's scores look like the model's replays of them?

A figure is `off` when it lies further from its replays than luck allows, by Bonferroni's bound
over all the figures of its kind, and also by enough to matter.
"""

from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.checks import FALSE_ALARMS, CannotCheck
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.replays import sheets_of

FEWEST_STUDENTS = 10
SPREAD_THAT_MATTERS = 0.1
"""As a share of the expected spread."""
SHARE_THAT_MATTERS = 0.1


@per_fit
def score_spreads(fit: Fit) -> pd.DataFrame:
    """By assessment: the standard deviation of the number of right answers."""
    parts = [
        _compared(
            sheet.right.sum(axis=1).std(keepdims=True),
            sheet.replayed.sum(axis=2).std(axis=1, keepdims=True),
        ).assign(assessment=sheet.assessment, n_students=len(sheet.asked), thinned=sheet.thinned)
        for sheet in sheets_of(fit, FEWEST_STUDENTS)
    ]
    table = pd.concat(parts, ignore_index=True)
    return _judged(table, SPREAD_THAT_MATTERS * table["expected"])


def score_counts(fit: Fit, assessment: str) -> pd.DataFrame:
    """How many students had each number of right answers, from none upwards."""
    sheet = next(s for s in sheets_of(fit, FEWEST_STUDENTS) if s.assessment == assessment)
    scores = np.arange(sheet.asked.sum(axis=1).max() + 1)
    return _compared(
        (sheet.right.sum(axis=1)[:, None] == scores).sum(axis=0),
        (sheet.replayed.sum(axis=2)[..., None] == scores).sum(axis=1),
    )


@per_fit
def question_shares(fit: Fit) -> pd.DataFrame:
    """By assessment and question: the share of its answers that were right."""
    parts = []
    for sheet in sheets_of(fit, FEWEST_STUDENTS):
        answers = sheet.asked.sum(axis=0)
        part = _compared(sheet.right.sum(axis=0) / answers, sheet.replayed.sum(axis=1) / answers)
        parts.append(part.assign(assessment=sheet.assessment, item=sheet.items, n_answers=answers))
    table = pd.concat(parts, ignore_index=True)
    table = table[table["n_answers"] >= FEWEST_STUDENTS]
    if table.empty:
        raise CannotCheck(f"This check needs a question that {FEWEST_STUDENTS} students answered.")
    return _judged(table, SHARE_THAT_MATTERS)


def _compared(observed: NDArray, replayed: NDArray) -> pd.DataFrame:
    """From `[figure]` and `[replay, figure]`."""
    low, high = np.quantile(replayed, [0.05, 0.95], axis=0)
    expected = replayed.mean(axis=0)
    z = (observed - expected) / replayed.std(axis=0).clip(min=1e-3)
    return pd.DataFrame(
        {"observed": observed, "expected": expected, "low": low, "high": high, "z": z}
    )


def _judged(table: pd.DataFrame, matters: pd.Series | float) -> pd.DataFrame:
    beyond_luck = table["z"].abs() > -NormalDist().inv_cdf(FALSE_ALARMS / 2 / len(table))
    return table.assign(off=beyond_luck & ((table["observed"] - table["expected"]).abs() > matters))
