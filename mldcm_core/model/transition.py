"""Learning and forgetting from sitting to sitting (the TDCM; Chen et al.'s hidden Markov model).

A student's effects are, for each skill, the log-odds of starting with it and the log rates of
learning and of forgetting it. Two numbers of their own tie their skills together.
"""

import jax.numpy as jnp
import numpyro
from jax import Array
from numpyro.distributions import Normal

from mldcm_core.model import markov
from mldcm_core.model.covariance import Root, typical_spreads
from mldcm_core.model.design import Design, Variant
from mldcm_core.model.sites import class_levels, group_offsets, steepness
from mldcm_core.model.structure import Population, Structure

_GROUP_SD = (0.8, 0.5, 0.5)
_NEVER = -30.0


def population(variant: Variant, design: Design) -> Population:
    skills = len(design.grows)
    (start_sd, pace_sd), (relative,) = typical_spreads(1, skills, means=(2.0, 0.5))
    numpyro.deterministic("start_sd", start_sd * relative)
    numpyro.deterministic("learning_sd", pace_sd)
    steep, none = steepness(start_sd * relative), jnp.zeros(skills)

    learning = _log_rates("learning", -1.2, skills)
    head_start = numpyro.sample("learning_on_start", Normal(0.5, 0.5))
    forgetting, holding = none + _NEVER, 0.0
    if variant.forgetting:
        forgetting = _log_rates("forgetting", -3.0, skills)
        holding = numpyro.sample("forgetting_on_start", Normal(-0.5, 0.5))

    gamma = jnp.concatenate([class_levels(skills) * steep, learning, forgetting])
    root = jnp.block(
        [[start_sd * relative, none + head_start, none + holding], [none, none + pace_sd, none]]
    )
    start, learn, forget = group_offsets(design.members, _GROUP_SD, skills)
    offsets = jnp.concatenate([steep[:, None] * start, learn, forget * variant.forgetting])
    return Population(gamma, offsets, Root.of(root.T))


def _log_rates(name: str, typical: float, skills: int) -> Array:
    """Per half of each skill's span: −1.2 has 45% of students make the move within the span."""
    mean = numpyro.sample(f"_{name}_mean", Normal(typical, 1))
    return numpyro.sample(f"_{name}", Normal(mean, 0.8).expand([skills]))


TRANSITION = Structure(population, markov.log_ratio, markov.posterior)
