"""A longitudinal DCM: the LCDM on top of a structural model, with mastery summed out.

Sites whose names begin with "_" are working parts of the parameters, and are not reported as such.
"""

from typing import NamedTuple

import numpyro
from jax import Array
from jaxtyping import Float
from numpyro.distributions import Normal

from mldcm_core.model.design import Answering, Design, Variant
from mldcm_core.model.growth import GROWTH
from mldcm_core.model.higher_order import HIGHER_ORDER
from mldcm_core.model.measurement import baseline_log_likelihood, outcomes, profile_evidence
from mldcm_core.model.questions import answering
from mldcm_core.model.structure import Effects, Population
from mldcm_core.model.transition import TRANSITION

STRUCTURES = {"growth": GROWTH, "higher-order": HIGHER_ORDER, "transition": TRANSITION}


class Draw(NamedTuple):
    answering: Answering
    population: Population
    z: Float[Array, "width student"]
    effects: Effects


def model(variant: Variant, design: Design) -> None:
    draw = prior(variant, design)
    numpyro.factor("answers", log_likelihood(variant, design, draw.answering, draw.effects))


def prior(variant: Variant, design: Design) -> Draw:
    questions = answering(variant, design)
    gamma, offsets, root = population = STRUCTURES[variant.model].population(variant, design)
    z = numpyro.sample("_z", Normal(0, 1).expand([root.width, design.seated.size]))
    return Draw(questions, population, z, gamma[:, None] + offsets @ design.members + root.times(z))


def log_likelihood(
    variant: Variant, design: Design, questions: Answering, effects: Effects
) -> Float[Array, ""]:
    """Over all students, log Σ_α P(answers | α) · P(α | the student's effects)."""
    table, log_ratio = outcomes(questions, design), STRUCTURES[variant.model].log_ratio
    return baseline_log_likelihood(table, design) + sum(
        log_ratio(profile_evidence(table, tiles), effects, tiles)[0].sum() for tiles in design.tiles
    )
