"""Students' mastery curves, as draws that can be read off at any time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Curves:
    """Draws of each student's line: log-odds = level + slope · (time − centre) / scale."""

    level: NDArray[np.float16]
    """`[skill, student, draw]`"""
    slope: NDArray[np.float16]
    """`[skill, student, draw]`; zero for a skill tested once."""
    centre: NDArray[np.float64]
    """`[skill]`"""
    scale: NDArray[np.float64]
    """`[skill]`"""

    def draws(self, skill: int, students: ArrayLike, times: ArrayLike) -> NDArray[np.float32]:
        """The curve's height; `students` and `times` broadcast, and draws are a last axis."""
        rows = np.asarray(students)
        elapsed = (np.asarray(times) - self.centre[skill]) / self.scale[skill]
        level = self.level[skill, rows].astype(np.float32)
        slope = self.slope[skill, rows].astype(np.float32)
        # The logistic function, in the form that cannot overflow.
        return 0.5 + 0.5 * np.tanh(0.5 * (level + slope * elapsed[..., None].astype(np.float32)))
