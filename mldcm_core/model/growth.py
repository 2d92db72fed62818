"""The paper's structural model (equations 3 to 7): a logistic growth line per student and skill."""

from typing import NamedTuple

import jax.numpy as jnp
import numpyro
from jax import Array
from jax.nn import softplus
from jaxtyping import Float
from numpyro.distributions import Normal

from mldcm_core.model.covariance import Root, covariance_root
from mldcm_core.model.design import Design, Tiles

_LOGISTIC_VARIANCE = 1.7**2
_ORDINARY_ABSENCE = 0.15
_LIKELY_FALL = 0.05
"""In the class's log-odds over half the course: a few points in its share of masters."""


class Growth(NamedTuple):
    gamma: Float[Array, " effect"]
    root: Root
    lines: Float[Array, "effect student"]


def growth_lines(design: Design) -> Growth:
    """β = γ + u with u ~ MVN(0, G), for every student at once (equations 5 to 7)."""
    skills = len(design.grows)
    root = covariance_root(skills)
    # The priors are on the class's own log-odds, which a wide spread of students flattens. γ is
    # scaled back up from them, so that what they say of the class does not depend on G.
    level = numpyro.sample("_class_level", Normal(0, 2).expand([skills]))
    slope = numpyro.sample("_class_slope", Normal(0, 1).expand([skills]))
    # When only the weak are retested, their answers rule out a rise but say nothing of a fall among
    # the rest, and an even-handed prior would turn that silence into a decline.
    blind = jnp.clip((design.unseen - _ORDINARY_ABSENCE) / _ORDINARY_ABSENCE, 0, 1)
    numpyro.factor("_falls_are_rare", -jnp.sum(blind * softplus(-slope / _LIKELY_FALL)))
    steepness = jnp.sqrt(1 + root.sd[:skills] ** 2 / _LOGISTIC_VARIANCE)
    gamma = jnp.concatenate([level * steepness, slope * steepness])
    z = numpyro.sample("_z", Normal(0, 1).expand([root.width, design.seated.size]))
    return Growth(gamma, root, gamma[:, None] + root.times(z))


def mastery_logits(
    lines: Float[Array, "effect student"], tiles: Tiles
) -> Float[Array, "tile linked lane"]:
    """logit P(α = 1) = β0 + β1 · time (equation 3)."""
    lanes = tiles.time.shape[-1]
    rows = lines.reshape(2, -1, lanes)[
        :, tiles.skill * (lines.shape[1] // lanes) + tiles.page[:, None]
    ]
    return rows[0] + rows[1] * tiles.time
