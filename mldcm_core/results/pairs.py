"""Pairs of questions whose answers go together more than their skills explain.

Within one draw of mastery, an answer's residual is how far it lies from the question's mean among
the students with the same pattern of its skills. Two questions' residuals are correlated over the
students of one assessment (as in Yen's Q3), and that is averaged over the draws. The bar to clear
is set by the strongest pair in each whole replay, so it rises with the number of pairs.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.checks import FALSE_ALARMS, CannotCheck
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.replays import Sheet, sheets_of

FEWEST_STUDENTS = 20
CORRELATION_THAT_MATTERS = 0.2
DAMPING = 1.0
"""Added to each sum of squares, or one student who alone missed two questions would link them."""


@dataclass(frozen=True, eq=False)
class Pairs:
    table: pd.DataFrame
    """Strongest first: `assessment, first, second, n_students, correlation, strength, linked`, and
    the share who got both right or both wrong, as `alike` and `alike_expected`."""
    bar: float
    """For `strength`, which is the correlation times the root of the number of students."""

    @property
    def linked(self) -> pd.DataFrame:
        return self.table[self.table["linked"]]


@per_fit
def question_pairs(fit: Fit) -> Pairs:
    tables, strongest = zip(*map(_pairs_on, sheets_of(fit, FEWEST_STUDENTS)), strict=True)
    table = pd.concat(tables).sort_values("strength", ascending=False, ignore_index=True)
    if table.empty:
        raise CannotCheck(
            f"This check needs two questions that the same {FEWEST_STUDENTS} students answered."
        )
    bar = float(np.quantile(np.max(strongest, axis=0), 1 - FALSE_ALARMS))
    linked = (table["strength"] > bar) & (table["correlation"] > CORRELATION_THAT_MATTERS)
    return Pairs(table.assign(linked=linked), bar)


def _pairs_on(sheet: Sheet) -> tuple[pd.DataFrame, NDArray]:
    """The sheet's pairs, and the greatest strength among them in each replay."""
    asked = sheet.asked.astype(np.float32)
    together = asked.T @ asked
    a, b = np.nonzero(np.triu(together >= FEWEST_STUDENTS, 1))
    students = together[a, b]
    held = [(sheet.pattern == pattern) & sheet.asked for pattern in range(sheet.pattern.max() + 1)]

    def correlations(right: NDArray[np.bool_]) -> NDArray[np.float32]:
        residual = np.broadcast_to(right, sheet.pattern.shape).astype(np.float32)
        for alike in held:
            group = alike.astype(np.float32)
            sums, sizes = np.einsum("dsq,dsq->dq", group, residual), np.einsum("dsq->dq", group)
            residual -= group * (sums / sizes.clip(min=1))[:, None]
        squares = asked.T @ residual**2 + DAMPING
        return (residual.mT @ residual)[:, a, b] / np.sqrt(squares[:, a, b] * squares[:, b, a])

    def share_alike(right: NDArray[np.bool_]) -> NDArray[np.floating]:
        signs = (2 * right.astype(np.float32) - asked).reshape(-1, asked.shape[1])
        return 0.5 + 0.5 * (signs.T @ signs)[a, b] / (students * len(signs) / len(asked))

    correlation = correlations(sheet.right).mean(axis=0)
    table = pd.DataFrame(
        {
            "assessment": sheet.assessment,
            "first": sheet.items[a],
            "second": sheet.items[b],
            "n_students": students.astype(int),
            "alike": share_alike(sheet.right),
            "alike_expected": share_alike(sheet.replayed),
            "correlation": correlation,
            "strength": correlation * np.sqrt(students),
        }
    )
    return table, (correlations(sheet.replayed) * np.sqrt(students)).max(axis=1, initial=0)
