"""Students' mastery curves, as draws that can be read off at any time."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mldcm_core.data.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Curves:
    terms: NDArray[np.float16]
    """`[term, skill, student, draw]`; see `heights`. Term 1 is zero for a skill tested once."""
    knots: NDArray[np.float32]
    """`[knot, skill, student]`, in the model's time."""
    timeline: Timeline
    delays: NDArray[np.float64]
    """`[student]`: how long after the timeline's course each one's began."""

    def draws(self, skill: int, students: ArrayLike, times: ArrayLike) -> NDArray[np.float32]:
        """The curve's height; `students` and `times` broadcast, and draws are a last axis."""
        rows = np.asarray(students)
        elapsed = self.timeline.at(skill, np.asarray(times) - self.delays[rows])
        return heights(self.terms, self.knots, skill, rows, elapsed)

    def only(self, students: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            terms=self.terms[:, :, students],
            knots=self.knots[:, :, students],
            delays=self.delays[students],
        )


def heights(
    terms: NDArray[np.float16],
    knots: NDArray[np.float32],
    skill: int | NDArray[np.intp],
    student: NDArray[np.intp],
    time: NDArray[np.float64],
) -> NDArray[np.float32]:
    """With no knots, the terms are the level and slope of a line in log-odds.

    Otherwise they are a limit, a rate, and the height at each knot. The curve runs straight from
    knot to knot, and from the last one nears its limit at that rate.
    """
    first, second = terms[:2, skill, student].astype(np.float32)
    elapsed = np.asarray(time, np.float32)
    if not len(knots):
        return logistic(first + second * elapsed[..., None])
    passed = sum(own <= elapsed for own in knots[:, skill, student])
    before, after = np.maximum(passed - 1, 0), np.minimum(passed, len(knots) - 1)
    since = np.maximum(elapsed - knots[before, skill, student], 0)
    gap = knots[after, skill, student] - knots[before, skill, student]
    start, end = (terms[2 + at, skill, student].astype(np.float32) for at in (before, after))
    between = start + (end - start) * (since / np.where(gap > 0, gap, 1))[..., None]
    beyond = np.where(passed == len(knots), since, 0)[..., None]
    return between - (first - between) * np.expm1(-second * beyond)


def logistic(logits: NDArray) -> NDArray:
    """In the form that cannot overflow. SciPy's would slow the start of every command."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
