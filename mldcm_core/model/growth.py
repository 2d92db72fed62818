"""The paper's structural model (equations 3 to 7): a logistic growth line per student and skill."""

import jax.numpy as jnp

from mldcm_core.model import lines
from mldcm_core.model.covariance import covariance_root
from mldcm_core.model.design import Design, Variant
from mldcm_core.model.sites import class_levels, class_slopes, group_offsets, steepness
from mldcm_core.model.structure import Population, Structure

GROUP_SD = (0.8, 0.4)
"""Of a group's level and slope, in the class's log-odds."""


def population(_: Variant, design: Design) -> Population:
    """β = γ + u with u ~ MVN(0, G) (equations 5 to 7)."""
    skills = len(design.grows)
    root = covariance_root(skills, design.seated.size)
    steep = jnp.tile(steepness(root.sd[:skills]), 2)
    gamma = steep * jnp.concatenate([class_levels(skills), class_slopes(design.unseen)])
    offsets = jnp.concatenate(group_offsets(design.members, GROUP_SD, skills))
    return Population(gamma, steep[:, None] * offsets, root)


GROWTH = Structure(population, lines.log_ratio, lines.posterior, own_levels=True)
