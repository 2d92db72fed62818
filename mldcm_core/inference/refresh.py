"""A Metropolis move between NUTS transitions, for courses with many skills.

Answers such as 3, 3 and 1 out of 4 fit "mastered all along" and "never mastered" but nothing in
between. NUTS crosses that gap rarely, and among thousands of student-skill pairs the slowest sets
the length of the run. With a factored G, a student's own part of each skill has a standard normal
prior and touches no other skill's, so a jump can be proposed for all and judged at once.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jaxtyping import Float

from mldcm_core.model.design import Design
from mldcm_core.model.growth import Growth, mastery_logits
from mldcm_core.model.mastery import sum_out
from mldcm_core.model.measurement import profile_evidence

_MIRROR = (False, False, False, True) * 2
"""For each sweep: whether it proposes the level's mirror image, or else a draw from the prior."""


def refresh(
    design: Design,
    logits: Float[Array, " entry"],
    growth: Growth,
    z: Float[Array, "width student"],
    key: Array,
) -> Float[Array, "width student"]:
    skills, factors = len(design.grows), growth.root.shared.shape[1]
    own_levels = slice(factors, factors + skills)
    assert growth.root.own is not None
    unit = growth.root.own[0]
    evidence = [profile_evidence(logits, tiles) for tiles in design.tiles]

    def fit_by_skill(z: Array) -> Float[Array, "skill student"]:
        """The log-likelihood of all the sittings that involve each skill."""
        lines = growth.gamma[:, None] + growth.root.times(z)
        total = jnp.zeros((skills, *design.seated.shape))
        for tiles, seen in zip(design.tiles, evidence, strict=True):
            ratio = sum_out(seen, mastery_logits(lines, tiles))
            total = total.at[tiles.skill, tiles.page[:, None]].add(ratio[:, None])
        return total.reshape(skills, -1)

    def sweep(z: Array, step: tuple[Array, Array]) -> tuple[Array, None]:
        key, mirror = step
        order_key, draw_key, accept_key = jax.random.split(key, 3)
        # Skills that share a sitting cannot be judged apart: the first in a random order moves.
        rank = rival = jax.random.permutation(order_key, skills)
        for tiles in design.tiles:
            rival = rival.at[tiles.skill].min(rank[tiles.skill].min(axis=1, keepdims=True))
        moving = (rank == rival)[:, None]
        now = z[own_levels]
        level = growth.gamma[:skills, None] + growth.root.times(z)[:skills]
        mirrored = now - 2 * level / unit[:, None]
        proposed = jnp.where(mirror, mirrored, jax.random.normal(draw_key, now.shape))

        def moved(chosen: Array) -> Array:
            return z.at[own_levels].set(jnp.where(chosen, proposed, now))

        gain = fit_by_skill(moved(moving)) - fit_by_skill(z)
        gain += jnp.where(mirror, (now**2 - proposed**2) / 2, 0)
        return moved(moving & (jnp.log(jax.random.uniform(accept_key, gain.shape)) < gain)), None

    return jax.lax.scan(sweep, z, (jax.random.split(key, len(_MIRROR)), np.array(_MIRROR)))[0]
