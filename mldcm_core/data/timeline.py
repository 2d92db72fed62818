"""From the user's time to the model's."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Timeline:
    """The model's time is (a skill's clock − centre) / scale. `skill` and `time` broadcast."""

    centre: NDArray[np.float64]
    scale: NDArray[np.float64]
    """`[skill]`"""
    lessons: NDArray[np.float64]
    """The times at which anything was taught, rising. With none, the clock is the calendar."""
    hours: NDArray[np.float64]
    """`[skill, lesson]`: hours taught so far."""

    @classmethod
    def calendar(cls, centre: NDArray[np.float64], scale: NDArray[np.float64]) -> Self:
        return cls(centre, scale, np.zeros(0), np.zeros((len(centre), 0)))

    def clock(self, skill: ArrayLike, time: ArrayLike) -> NDArray[np.float64]:
        if not len(self.lessons):
            return np.asarray(time, float)
        taught = np.searchsorted(self.lessons, np.asarray(time), side="right")
        return self.hours[np.asarray(skill), taught - 1] * (taught > 0)

    def at(self, skill: ArrayLike, time: ArrayLike) -> NDArray[np.float64]:
        skill = np.asarray(skill)
        return (self.clock(skill, time) - self.centre[skill]) / self.scale[skill]

    def of(self, skills: NDArray[np.intp]) -> Self:
        return replace(
            self, centre=self.centre[skills], scale=self.scale[skills], hours=self.hours[skills]
        )
