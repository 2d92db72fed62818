"""One growing ability drives all skills (Huang 2017; Zhan et al. 2019).

logit P(α_rtk = 1) = b_k + a_k · θ_rt, with θ_rt a line in time. That gives every student a line for
each skill, as the paper's model does, but all of them from two numbers.
"""

import jax.numpy as jnp
import numpyro
from numpyro.distributions import Beta

from mldcm_core.model import lines
from mldcm_core.model.covariance import Root, typical_spreads
from mldcm_core.model.design import Design, Variant
from mldcm_core.model.growth import GROUP_SD
from mldcm_core.model.sites import class_levels, class_slopes, group_offsets, steepness
from mldcm_core.model.structure import Population, Structure


def population(_: Variant, design: Design) -> Population:
    """Ability is held in a typical skill's log-odds, and reported in its own SDs."""
    skills = len(design.grows)
    (level_sd, slope_sd), (relative,) = typical_spreads(1, skills)
    rho = 2 * numpyro.sample("_correlation", Beta(2, 2)) - 1
    ability_root = jnp.array([[level_sd, 0], [slope_sd * rho, slope_sd * jnp.sqrt(1 - rho**2)]])

    # From ability's level and slope, over the whole course, to each skill's over its own span.
    middle, half_span = design.calendar
    to_skills = jnp.block([[relative, 0 * relative], [relative * middle, relative * half_span]]).T
    # The priors on slopes speak of a typical skill's span, however short a part of the course.
    typical_span = jnp.where(design.grows.any(), half_span.sum() / design.grows.sum().clip(1), 1)
    steep = steepness(level_sd) * jnp.array([1, 1 / typical_span])
    slope = steep[1] * class_slopes(jnp.max(design.unseen * design.grows))
    levels = class_levels(skills) * steepness(level_sd * relative)
    offsets = steep[:, None] * group_offsets(design.members, GROUP_SD, 1)[:, 0]

    numpyro.deterministic("loading", level_sd * relative)
    numpyro.deterministic("ability_growth", slope / level_sd)
    numpyro.deterministic("ability_growth_sd", slope_sd / level_sd)
    numpyro.deterministic("ability_growth_correlation", rho)
    gamma = jnp.concatenate([levels, slope * to_skills[skills:, 1]])
    return Population(gamma, to_skills @ offsets, Root.of(to_skills @ ability_root))


HIGHER_ORDER = Structure(population, lines.log_ratio, lines.posterior)
