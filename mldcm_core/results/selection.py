"""Which students a view is about."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mldcm_core.results.fit import Fit


@dataclass(frozen=True)
class Selection:
    """The students of one class, one group or both; None leaves that column unfiltered."""

    class_name: str | None = None
    group: str | None = None

    def mask(self, fit: Fit) -> NDArray[np.bool_]:
        """`[student]`"""
        roster = fit.classroom.roster
        chosen = np.ones(len(roster), dtype=bool)
        for column, value in (("class", self.class_name), ("group", self.group)):
            if value is not None:
                chosen &= (roster[column] == value).to_numpy()
        return chosen


EVERYONE = Selection()


def choices(fit: Fit, column: str) -> list[str]:
    """The roster's classes or groups; none when there is nothing to tell apart."""
    values = fit.classroom.roster[column].unique()
    return sorted(filter(None, values), key=reading_order) if len(values) > 1 else []


def reading_order(name: str) -> str:
    """A sort key that ignores case and accents, and puts 9 before 10."""
    folded = unicodedata.normalize("NFKD", name).casefold()
    return re.sub(r"\d+", lambda number: number[0].zfill(12), folded)
