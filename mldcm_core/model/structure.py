"""What a structural model is: a population of students' effects, and mastery given those."""

from collections.abc import Callable
from typing import NamedTuple

from jax import Array
from jaxtyping import Bool, Float, Int

from mldcm_core.model.covariance import Root
from mldcm_core.model.design import Design, Tiles, Variant
from mldcm_core.model.measurement import Evidence

Effects = Float[Array, "effect student"]


class Population(NamedTuple):
    """A student's effects are gamma + their group's offsets + root · z, with z standard normal."""

    gamma: Float[Array, " effect"]
    offsets: Float[Array, "effect group"]
    root: Root


class Chances(NamedTuple):
    """Of each skill at each sitting, given one draw of the effects."""

    mastery: Float[Array, "tile linked lane"]
    curve: Float[Array, "tile linked lane"]
    weight: Float[Array, "tile linked lane"]
    """Proportional to 1 / P(the sitting's answers): it takes the sitting back out of the draw."""
    weighted_before: Float[Array, "tile linked lane"]
    """`weight` times the chance without the sitting's answers."""


class Posterior(NamedTuple):
    chances: Chances
    profile: Float[Array, "tile profile-1 lane"]
    drawn: Bool[Array, "tile linked lane"]


class Structure(NamedTuple):
    population: Callable[[Variant, Design], Population]
    """The prior, as NumPyro sample statements."""
    log_ratio: Callable[
        [Evidence, Effects, Tiles], tuple[Float[Array, "part lane"], Int[Array, " part"]]
    ]
    """log Σ_α P(answers | α) · P(α | effects), less log P(answers | no skill), in parts that add
    up; and each part's page."""
    posterior: Callable[
        [list[Evidence], Effects, tuple[Tiles, ...], Array],
        tuple[list[Posterior], Float[Array, "term*skill student"]],
    ]
    """From a random key too: each group of tiles' posterior, and the terms of students' curves."""
    own_levels: bool = False
    """Whether the effects are lines, in which each skill's level can move by itself."""
