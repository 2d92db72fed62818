"""Means and 90% intervals of draws, and what an interval for a change allows one to say."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

TAIL = 0.05
NEGLIGIBLE_CHANGE = 0.05

RISING, FALLING, STEADY = "rising", "falling", "steady"
TOO_EARLY, TESTED_ONCE = "too early to tell", "tested once"


def summarise(draws: NDArray[Any], mean: str, prefix: str | None = None) -> dict[str, Any]:
    """The columns `mean`, `prefix`low and `prefix`high over the last axis."""
    prefix = f"{mean}_" if prefix is None else prefix
    # NumPy's vectorised sort is several times faster than `quantile` on many short rows.
    ordered = np.sort(draws, axis=-1)
    tail = int(TAIL * draws.shape[-1])
    return {
        mean: ordered.mean(axis=-1, dtype=np.float64),
        f"{prefix}low": ordered[..., tail].astype(np.float64),
        f"{prefix}high": ordered[..., -1 - tail].astype(np.float64),
    }


def trend(low: ArrayLike, high: ArrayLike) -> NDArray[np.str_]:
    """A rise or a fall is called only when the whole interval is on one side of zero."""
    low, high = np.asarray(low), np.asarray(high)
    return np.select(
        [np.isnan(low), low > 0, high < 0, np.maximum(-low, high) <= NEGLIGIBLE_CHANGE],
        [TESTED_ONCE, RISING, FALLING, STEADY],
        TOO_EARLY,
    )
