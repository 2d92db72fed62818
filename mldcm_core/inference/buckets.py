"""The few sizes that arrays are padded to, so that a like class reuses a compiled program."""

import numpy as np
from numpy.typing import NDArray


def bucket(size: int, least: int = 1, *, fine: bool = False) -> int:
    """The next of 2, 3, 4, 6, 8, 12, …; or when `fine`, of 4, 5, 6, 7, 8, 10, 12, …"""
    step = 1 << max(size.bit_length() - (3 if fine else 2), 0)
    return max(-(-size // step) * step, least)


def padded(values: NDArray[np.generic], size: int) -> NDArray[np.generic]:
    """`values` with zeros added to the last axis."""
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, size - values.shape[-1])])
