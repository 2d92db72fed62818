"""The forward and backward passes of a hidden Markov chain whose skills each move by themselves.

Between two steps a skill is drawn afresh with chance 1 − exp(−pace), and is then mastered with
log-odds `limit`. Moving one skill at a time makes a step cost linked · 2^linked, not 4^linked.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import sigmoid
from jaxtyping import Bool, Float

from mldcm_core.model.design import profiles

Belief = Float[Array, "profile chain student"]
Beliefs = Float[Array, "step profile chain student"]
BySkill = Float[Array, "step linked chain student"]
Matrices = Float[Array, "*step linked 2 2 chain student"]
_FAINTEST = -40.0
"""No profile's log-likelihood falls further below the best's, or their sum could underflow."""


class Passes(NamedTuple):
    log_ratio: Float[Array, "chain student"]
    likelihood: Beliefs
    """Of each step's answers, relative to its best profile's."""
    predicted: Beliefs
    """P(profile | earlier answers)."""
    later: Beliefs
    """Times `predicted`: P(profile | other steps' answers) / P(this step's | other steps')."""


def passes(
    evidence: Float[Array, "step profile-1 chain student"], limit: BySkill, pace: BySkill
) -> Passes:
    top = jnp.maximum(evidence.max(axis=1, keepdims=True), 0)
    likelihood = jnp.exp(jnp.maximum(jnp.concatenate([-top, evidence - top], axis=1), _FAINTEST))
    matrices = _matrices(limit, pace)

    def forwards(belief: Belief, given: tuple[Belief, Matrices]) -> tuple[Belief, tuple]:
        seen, matrix = jax.lax.optimization_barrier(given)
        predicted = _through(belief, matrix)
        total = (predicted * seen).sum(axis=0)
        return predicted * seen / total, (predicted, total)

    def backwards(onwards: Belief, given: tuple[Belief, Matrices, Array]) -> tuple[Belief, Belief]:
        seen, matrix, total = jax.lax.optimization_barrier(given)
        later = jnp.minimum(onwards, np.exp(-_FAINTEST)) / total
        return _through(later * seen, matrix.swapaxes(1, 2)), later

    anything = jnp.ones(likelihood.shape[1:])
    predicted, totals = jax.lax.scan(forwards, anything / len(anything), (likelihood, matrices))[1]
    later = jax.lax.scan(backwards, anything, (likelihood, matrices, totals), reverse=True)[1]
    return Passes((jnp.log(totals) + top[:, 0]).sum(axis=0), likelihood, predicted, later)


def _matrices(limit: BySkill, pace: BySkill) -> Matrices:
    """From each state to each."""
    pace, to = pace[:, :, None, None], sigmoid(jnp.stack([-limit, limit], axis=2))[:, :, None]
    return jnp.exp(-pace) * np.eye(2, dtype=np.float32)[..., None, None] - jnp.expm1(-pace) * to


def _through(belief: Belief, matrix: Matrices) -> Belief:
    for skill, (from_without, from_with) in enumerate(matrix):
        halves = belief.reshape(-1, 2, 1, 1 << skill, *belief.shape[1:])
        moved = halves[:, 0] * from_without[:, None] + halves[:, 1] * from_with[:, None]
        # Left to itself, XLA would work each skill's move out again for every later skill.
        belief = jax.lax.optimization_barrier(moved).reshape(belief.shape)
    return belief


@jax.custom_vjp
def sum_out(evidence: Array, limit: BySkill, pace: BySkill) -> Float[Array, "chain student"]:
    """`log_ratio`, whose derivatives come from the backward pass."""
    return passes(evidence, limit, pace).log_ratio


def _with_derivatives(evidence: Array, limit: BySkill, pace: BySkill) -> tuple[Array, tuple]:
    log_ratio, likelihood, predicted, later = passes(evidence, limit, pace)
    worth = later * likelihood
    everyone, masters = [], []
    for skill in range(limit.shape[1]):
        shape = len(worth), -1, 2, 1 << skill, *worth.shape[2:]
        chance, value = predicted.reshape(shape), worth.reshape(shape)
        gain = value[:, :, 1] - value[:, :, 0]
        everyone.append(((chance[:, :, 0] + chance[:, :, 1]) * gain).sum(axis=(1, 2)))
        masters.append((chance[:, :, 1] * gain).sum(axis=(1, 2)))
    by_chance, chance = jnp.stack(everyone, axis=1), sigmoid(limit)
    by_limit = -jnp.expm1(-pace) * chance * sigmoid(-limit) * by_chance
    by_pace = chance * by_chance - jnp.stack(masters, axis=1)
    return log_ratio, ((predicted * worth)[:, 1:], by_limit, by_pace)


sum_out.defvjp(_with_derivatives, lambda parts, cotangent: tuple(cotangent * p for p in parts))


def draw_history(
    found: Passes, limit: BySkill, pace: BySkill, key: Array
) -> Bool[Array, "step linked chain student"]:
    """Backwards from the last step, so that changes between sittings are drawn jointly."""
    held = profiles(limit.shape[1])[..., None, None] > 0

    def step(onwards: Belief, given: tuple[Belief, Matrices, Array]) -> tuple[Belief, Array]:
        belief, matrix, uniform = given
        sums = (belief * onwards).cumsum(axis=0)
        profile = (sums[:-1] <= uniform * sums[-1]).sum(axis=0)
        now = profile >> np.arange(len(matrix))[:, None, None] & 1 > 0
        to_now = jnp.where(now[:, None], matrix[:, :, 1], matrix[:, :, 0])
        return jnp.where(held, to_now[:, 1], to_now[:, 0]).prod(axis=1), now

    filtered = found.predicted * found.likelihood
    given = filtered, _matrices(limit, pace), jax.random.uniform(key, filtered[:, 0].shape)
    return jax.lax.scan(step, jnp.ones(filtered.shape[1:]), given, reverse=True)[1]
