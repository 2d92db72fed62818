"""What answers say of each profile of skills. This knows nothing of how mastery changes."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import softplus
from jaxtyping import Float

from mldcm_core.model.design import Answering, Design, Tiles

Evidence = Float[Array, "tile profile-1 lane"]


class Outcomes(NamedTuple):
    odds: Float[Array, " case*entry"]
    """log P(the case's marks) − log P(no marks)."""
    surprise: Float[Array, " case*entry"]
    """−log P(no marks)."""
    full_marks: Float[Array, " case*entry"]
    """The log-odds of a right answer."""


def outcomes(answering: Answering, design: Design) -> Outcomes:
    """With part marks, a graded response: logit P(at least a mark) = log-odds + widths above it."""
    shifts = jnp.concatenate([jnp.zeros(1), answering.memory])
    full = answering.logits + shifts[:, None, None]
    if not len(answering.widths):
        return Outcomes(full.ravel(), softplus(full).ravel(), full.ravel())
    widths = answering.widths[:, _question_of_entry(design)]
    at_least = jnp.concatenate([full, full + widths.cumsum(axis=0)], axis=1)
    less = softplus(at_least)
    # σ(b) − σ(a) = σ(b) · σ(−a) · (1 − exp(a − b)), which loses no precision.
    log_chance = (at_least - less).at[:, 1:].add(jnp.log(-jnp.expm1(-widths)) - less[:, :-1])
    tables = jnp.broadcast_arrays(log_chance + less[:, -1:], less[:, -1:], full)
    return Outcomes(*(table.ravel() for table in tables))


def _question_of_entry(design: Design) -> np.ndarray:
    places, start = [], 0
    for questions in design.questions:
        patterns, count = questions.centring.shape
        places.append(np.tile(start + np.arange(count), patterns))
        start += count
    return np.concatenate(places)


def baseline_log_likelihood(table: Outcomes, design: Design) -> Float[Array, ""]:
    """log P(all answers | nobody has any skill), for which each question's totals suffice."""
    return jnp.sum(design.totals[0] * table.odds - design.totals[1] * table.surprise)


def profile_evidence(table: Outcomes, tiles: Tiles) -> Evidence:
    """log P(a sitting's answers | profile) − log P(them | no skill), for each other profile."""
    looked_up = jnp.stack([table.odds, table.surprise])[:, tiles.entry]
    for_marks, for_any = looked_up[:, :, 1:] - looked_up[:, :, :1]
    return for_marks @ tiles.right - (for_any @ tiles.asked) @ tiles.sat
