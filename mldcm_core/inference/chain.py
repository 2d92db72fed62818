"""The state of one Markov chain, as the compiled programs take and return it."""

from typing import NamedTuple

import numpy as np
from jax import Array
from jax.typing import ArrayLike
from jaxtyping import Bool, Float, Int
from numpy.typing import NDArray

CHAINS = 2
CHUNK = 16
"""Draws made by one call of a compiled program."""


class Chain(NamedTuple):
    position: Float[Array, " parameter"]
    potential: Float[Array, ""]
    gradient: Float[Array, " parameter"]
    step_size: Float[ArrayLike, ""]


class Tuning(NamedTuple):
    scale: Float[ArrayLike, " parameter"]
    """The square root of the inverse mass."""
    gain: Float[ArrayLike, ""]
    """How fast the step size adapts; 0 once draws are kept."""
    target: Float[ArrayLike, ""]
    depth: Int[ArrayLike, ""]


class Steps(NamedTuple):
    position: Float[Array, "draw parameter"]
    gradient: Float[Array, "draw parameter"]
    diverged: Bool[Array, " draw"]
    leapfrogs: Int[Array, " draw"]


class Summary(NamedTuple):
    """What a chunk of draws says of the students. All but the last two are sums over the draws."""

    p_mastery: Float[Array, " cell"]
    p_curve: Float[Array, " cell"]
    weight: Float[Array, " cell"]
    weighted_curve: Float[Array, " cell"]
    p_correct: Float[Array, " slot"]
    mastered: Bool[Array, "draw cell"]
    lines: Float[Array, "draw effect student"]


def key_from(rng: np.random.Generator) -> NDArray[np.uint32]:
    return rng.integers(2**32, size=2, dtype=np.uint32)
