"""The state of one Markov chain, as the compiled programs take and return it."""

from typing import NamedTuple

import numpy as np
from jax import Array
from jax.typing import ArrayLike
from jaxtyping import Bool, Float, Int, UInt32
from numpy import ndarray
from numpy.typing import NDArray

CHAINS = 2
MAX_TREE_DEPTH = 9
CHUNK = 16
"""Draws made by one call of a compiled program."""


class Chain(NamedTuple):
    position: Float[Array, " parameter"]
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


class Held(NamedTuple):
    """Draws of the shared parameters, under which a student's lines are gamma + root · z."""

    logits: Float[ndarray, "draw entry"]
    gamma: Float[ndarray, "draw effect"]
    root: Float[ndarray, "draw effect effect"]
    scale: Float[ndarray, "draw effect 1"]
    """About how wide the posterior of z is."""
    transitions: Int[ndarray, " draw"]
    """How many it takes the students to catch up with the draw."""


class Walkers(NamedTuple):
    """One chain for each student."""

    z: Float[ArrayLike, "effect student"]
    step_size: Float[ArrayLike, " student"]
    stream: UInt32[ArrayLike, " student"]
    steps: UInt32[ArrayLike, ""]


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
