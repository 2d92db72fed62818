"""Small charts as points from 0 to 1 on both axes, which a template scales and draws."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.reports.printing.typeset import Data
from mldcm_core.results.words import day

PLACES = 3


def across(when: NDArray[Any], first: Any, last: Any) -> NDArray[np.float64]:
    """How far along each date or time is; the middle, when there is only one."""
    return (when - first) / (last - first) if last > first else np.full(len(when), 0.5)


def points(*columns: NDArray[Any]) -> list[list[float]]:
    return np.column_stack(columns).round(PLACES).tolist()


def ends(first: Any, last: Any) -> Data:
    """The time axis's labels."""
    moments = (
        pd.Timestamp(end) if isinstance(end, np.datetime64) else end for end in (first, last)
    )
    return dict(zip(("first", "last"), map(day, moments), strict=True))
