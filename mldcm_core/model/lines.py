"""Mastery from a logistic line for each student and skill. Given the lines, sittings and skills
are independent, so mastery is summed out of each sitting exactly."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jaxtyping import Bool, Float, Int

from mldcm_core.model.design import Tiles, profiles
from mldcm_core.model.measurement import Evidence
from mldcm_core.model.structure import Chances, Effects, Posterior

Logits = Float[Array, "tile linked lane"]
_MOST_LOG_WEIGHT = 20


class Mastery(NamedTuple):
    log_ratio: Float[Array, "tile lane"]
    """log Σ_α P(answers | α) · P(α), less log P(answers | no skill)."""
    profile: Float[Array, "tile profile-1 lane"]
    """P(α | answers) for each profile with a skill."""
    skill: Float[Array, "tile linked lane"]
    """P(α_k = 1 | answers)."""
    prior: Float[Array, "tile linked lane"]
    """P(α_k = 1), the curve's height."""


def mastery_logits(lines: Effects, tiles: Tiles) -> Logits:
    """logit P(α = 1) = β0 + β1 · time (equation 3)."""
    lanes = tiles.time.shape[-1]
    rows = lines.reshape(2, -1, lanes)[
        :, tiles.skill * (lines.shape[1] // lanes) + tiles.page[:, None]
    ]
    return rows[0] + rows[1] * tiles.time


def log_ratio(
    evidence: Evidence, lines: Effects, tiles: Tiles
) -> tuple[Float[Array, "tile lane"], Int[Array, " tile"]]:
    return sum_out(evidence, mastery_logits(lines, tiles)), jnp.asarray(tiles.page)


def posterior(
    evidence: list[Evidence], lines: Effects, groups: tuple[Tiles, ...], key: Array
) -> tuple[list[Posterior], Effects]:
    found = []
    for seen, tiles, own in zip(evidence, groups, jax.random.split(key, len(groups)), strict=True):
        mastery = infer_mastery(seen, mastery_logits(lines, tiles))
        weight = jnp.exp(_log_weight(seen, mastery, tiles))
        weight = jnp.broadcast_to(weight, mastery.prior.shape)
        chances = Chances(mastery.skill, mastery.prior, weight, weight * mastery.prior)
        found.append(Posterior(chances, mastery.profile, _draw_profile(mastery.profile, own)))
    return found, lines


def _draw_profile(chances: Evidence, key: Array) -> Bool[Array, "tile linked lane"]:
    """Whole, because questions on several skills tie them together."""
    tiles, others, lanes = chances.shape
    uniform = jax.random.uniform(key, (tiles, 1, lanes))
    passed = (chances.cumsum(axis=1) <= uniform).sum(axis=1, keepdims=True)
    # Past every profile with a skill comes 2^linked, whose low bits are the profile with none.
    return (1 + passed) >> jnp.arange(others.bit_length())[:, None] & 1 > 0


def _log_weight(evidence: Evidence, mastery: Mastery, tiles: Tiles) -> Float[Array, "tile 1 lane"]:
    """Dividing by the answers' chance at even odds keeps the weights near 1."""
    even = infer_mastery(evidence, jnp.zeros_like(tiles.time))
    return jnp.minimum(even.log_ratio - mastery.log_ratio, _MOST_LOG_WEIGHT)[:, None]


def infer_mastery(evidence: Evidence, logits: Logits) -> Mastery:
    linked = logits.shape[1]
    held = profiles(linked)[1:].astype(logits.dtype)
    joint = evidence + sum(held[:, k, None] * logits[:, k, None] for k in range(linked))
    top = jnp.maximum(joint.max(axis=1), 0)
    weight = jnp.exp(joint - top[:, None])
    total = weight.sum(axis=1) + jnp.exp(-top)
    # 1 + exp(x) = exp(max(x, 0)) · (1 + small): one logarithm a sitting, and no overflow.
    small = jnp.exp(-jnp.abs(logits))
    log_ratio = top - jnp.maximum(logits, 0).sum(axis=1) + jnp.log(total / (1 + small).prod(axis=1))
    profile = weight / total[:, None]
    skill = profile if linked == 1 else held.T @ profile
    return Mastery(log_ratio, profile, skill, jnp.where(logits > 0, 1, small) / (1 + small))


@jax.custom_vjp
def sum_out(evidence: Evidence, logits: Logits) -> Float[Array, "tile lane"]:
    """`log_ratio`, whose derivatives are the posterior chances that come with it."""
    return infer_mastery(evidence, logits).log_ratio


def _forward(evidence: Evidence, logits: Logits) -> tuple[Array, tuple[Array, Array]]:
    mastery = infer_mastery(evidence, logits)
    return mastery.log_ratio, (mastery.profile, mastery.skill - mastery.prior)


def _backward(derivatives: tuple[Array, Array], cotangent: Array) -> tuple[Array, Array]:
    by_evidence, by_logit = derivatives
    return cotangent[:, None] * by_evidence, cotangent[:, None] * by_logit


sum_out.defvjp(_forward, _backward)
