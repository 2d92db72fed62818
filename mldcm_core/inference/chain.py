"""What the compiled programs take and return. The arrays are JAX's inside, and NumPy's outside."""

from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, UInt32
from numpy.typing import NDArray

from mldcm_core.model.design import Answering

CHAINS = 2
MAX_TREE_DEPTH = 9
CHUNK = 16
"""Draws made by one call of a compiled program."""


class Chain(NamedTuple):
    position: Float[Any, " parameter"]
    step_size: Float[Any, ""]


class Tuning(NamedTuple):
    scale: Float[Any, " parameter"]
    """The square root of the inverse mass."""
    gain: Float[Any, ""]
    """How fast the step size adapts; 0 once draws are kept."""
    target: Float[Any, ""]
    depth: Int[Any, ""]


class Steps(NamedTuple):
    position: Float[Any, "draw parameter"]
    gradient: Float[Any, "draw parameter"]
    diverged: Bool[Any, " draw"]


class Held(NamedTuple):
    """Draws of the shared parameters, under which effects are gamma + offsets + root · z."""

    answering: Answering
    gamma: Float[Any, "draw effect"]
    offsets: Float[Any, "draw effect group"]
    root: Float[Any, "draw effect width"]
    scale: Float[Any, "draw width 1"]
    """About how wide the posterior of z is."""
    transitions: Int[Any, " draw"]
    """How many it takes the students to catch up with the draw."""


class Walkers(NamedTuple):
    """One chain for each student."""

    z: Float[Any, "width student"]
    step_size: Float[Any, " student"]
    stream: UInt32[Any, " student"]
    steps: UInt32[Any, ""]


class Summary(NamedTuple):
    """What a chunk of draws says of the students. All but the last two are sums over the draws."""

    p_mastery: Float[Any, " cell"]
    p_curve: Float[Any, " cell"]
    weight: Float[Any, " cell"]
    weighted_before: Float[Any, " cell"]
    p_correct: Float[Any, " slot"]
    mastered: Bool[Any, "draw cell"]
    terms: Float[Any, "draw term*skill student"]


def key_from(rng: np.random.Generator) -> NDArray[np.uint32]:
    return rng.integers(2**32, size=2, dtype=np.uint32)
