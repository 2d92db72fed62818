"""Metropolis jumps in each student's level on each skill, between NUTS transitions.

Where students differ widely, answers such as 3, 3 and 1 out of 4 fit "mastered all along" and
"never mastered" but nothing in between. NUTS crosses that gap rarely, and the slowest student sets
the length of the run. Students are independent given the shared parameters, so a jump can be
proposed for all of them, and judged for each, in one pass over the answers.
"""

import jax
import jax.numpy as jnp
from jax import Array
from jaxtyping import Bool, Float

from mldcm_core.model.design import Design
from mldcm_core.model.growth import Growth, mastery_logits
from mldcm_core.model.mastery import sum_out
from mldcm_core.model.measurement import profile_evidence

_WIDE_SPREAD = 2.0
"""Below this SD of levels there is no gap to cross."""


def refresh(
    design: Design,
    logits: Float[Array, " entry"],
    growth: Growth,
    z: Float[Array, "width student"],
    key: Array,
) -> Float[Array, "width student"]:
    skills, root = len(design.grows), growth.root
    evidence = [profile_evidence(logits, tiles) for tiles in design.tiles]
    # Along each of these directions z is standard normal, and moves one skill's line alone.
    directions = root.level_directions()
    effect = root.times(directions).sum(axis=1, keepdims=True)
    # With a full G the directions are not at right angles, so skills must take turns.
    turns, visits = (skills, 2) if root.own is None else (1, 6)

    def fit_by_skill(lines: Array) -> Float[Array, "skill student"]:
        """The log-likelihood of all the sittings that involve each skill."""
        total = jnp.zeros((skills, *design.seated.shape))
        for tiles, seen in zip(design.tiles, evidence, strict=True):
            ratio = sum_out(seen, mastery_logits(lines, tiles))
            total = total.at[tiles.skill, tiles.page[:, None]].add(ratio[:, None])
        return total.reshape(skills, -1)

    order_key, draw_key, accept_key = jax.random.split(key, 3)
    shape = (visits, skills, z.shape[1])
    fresh, chance = jax.random.normal(draw_key, shape), jax.random.uniform(accept_key, shape)
    ranks = jax.random.uniform(order_key, (visits, skills))

    def sweep(number: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        z, lines = state
        visit, turn = jnp.divmod(number, turns)
        moving = jnp.arange(skills) == turn if turns > 1 else _unrelated(design, ranks[visit])
        # Visits alternate between a draw from the prior and the level's mirror image.
        now, mirror = directions.T @ z, visit % 2 == 1
        jump = jnp.where(mirror, -2 * lines[:skills] / effect[:skills], fresh[visit] - now)
        jump *= moving[:, None]
        gain = fit_by_skill(lines + effect * jnp.tile(jump, (2, 1))) - fit_by_skill(lines)
        gain += jnp.where(mirror, (now**2 - (now + jump) ** 2) / 2, 0)
        jump = jnp.where(jnp.log(chance[visit]) < gain, jump, 0)
        return z + directions @ jump, lines + effect * jnp.tile(jump, (2, 1))

    sweeps = jnp.where(root.sd[:skills].mean() > _WIDE_SPREAD, visits * turns, 0)
    return jax.lax.fori_loop(0, sweeps, sweep, (z, growth.lines))[0]


def _unrelated(design: Design, rank: Float[Array, " skill"]) -> Bool[Array, " skill"]:
    """Skills that share a sitting cannot be judged apart, so only the first in rank moves."""
    rival = rank
    for tiles in design.tiles:
        rival = rival.at[tiles.skill].min(rank[tiles.skill].min(axis=1, keepdims=True))
    return rank == rival
