"""Summing mastery out of a sitting, exactly. Given a student's lines, skills are independent."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jaxtyping import Float

from mldcm_core.model.design import profiles

Evidence = Float[Array, "tile profile-1 lane"]
Logits = Float[Array, "tile linked lane"]


class Mastery(NamedTuple):
    log_ratio: Float[Array, "tile lane"]
    """log Σ_α P(answers | α) · P(α), less log P(answers | no skill)."""
    profile: Float[Array, "tile profile-1 lane"]
    """P(α | answers) for each profile with a skill."""
    skill: Float[Array, "tile linked lane"]
    """P(α_k = 1 | answers)."""
    prior: Float[Array, "tile linked lane"]
    """P(α_k = 1), the curve's height."""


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
