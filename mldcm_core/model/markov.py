"""Mastery as a hidden Markov chain in continuous time, summed out by a forward pass.

Each skill is learnt and forgotten at its own rates, so any stretch of time has its chances of
change. Skills that questions connect share a chain, and a history costs one step a sitting.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jaxtyping import Float, Int

from mldcm_core.model import forward
from mldcm_core.model.design import Histories, Tiles, lengthened, profiles
from mldcm_core.model.forward import BySkill
from mldcm_core.model.measurement import Evidence
from mldcm_core.model.structure import Chances, Effects, Posterior

_AT_ONCE = 1e4
"""A pace that leaves nothing of the state before."""


def log_ratio(
    evidence: Evidence, effects: Effects, tiles: Tiles
) -> tuple[Float[Array, "part lane"], Int[Array, " part"]]:
    histories = _histories(tiles)
    in_order = _reorder(evidence, histories.sitting, histories.step)
    total = forward.sum_out(in_order, *_moves(effects, histories))
    lanes = evidence.shape[-1]
    pages = jnp.tile(jnp.arange(effects.shape[1] // lanes), len(total))
    return total.reshape(-1, lanes), pages


def posterior(
    evidence: list[Evidence], effects: Effects, groups: tuple[Tiles, ...], key: Array
) -> tuple[list[Posterior], Float[Array, "term*skill student"]]:
    """The curves' terms are the long-run chance, the rate of nearing it, and each step's chance."""
    learning, forgetting = jnp.exp(effects.reshape(3, -1, effects.shape[1])[1:])
    steps = max(len(_histories(tiles).time) for tiles in groups)
    found, heights = [], jnp.zeros((steps, *learning.shape))
    for seen, tiles, own in zip(evidence, groups, jax.random.split(key, len(groups)), strict=True):
        one, mastery = _smooth(seen, effects, tiles, own)
        found.append(one)
        heights = heights.at[:, _histories(tiles).skill.T].set(lengthened(mastery, steps))
    rate = learning + forgetting
    return found, jnp.concatenate([learning / rate, rate.clip(max=_AT_ONCE), *heights])


def _histories(tiles: Tiles) -> Histories:
    assert tiles.histories is not None
    return tiles.histories


@jax.custom_vjp
def _reorder(values: Array, places: Array, _: Array) -> Array:
    """From `[tile, any, lane]` to `[step, any, chain, student]` or back, with zeros for gaps.

    The way back is the same look-up, which is much quicker than the scatter that JAX would derive.
    """
    flat = jnp.moveaxis(values, 1, 0).reshape(values.shape[1], -1)
    return jnp.moveaxis(jnp.pad(flat, ((0, 0), (0, 1))).take(places, axis=1, mode="clip"), 0, 1)


_reorder.defvjp(
    lambda values, places, back: (_reorder(values, places, back), (back, places)),
    lambda indices, cotangent: (_reorder(cotangent, *indices), None, None),
)


def _moves(effects: Effects, histories: Histories) -> tuple[BySkill, BySkill]:
    """The limit and the pace on the way to each step. Step 0 draws every skill afresh."""
    start, learn, forget = effects.reshape(3, -1, effects.shape[1])[:, histories.skill.T]
    first = (np.arange(len(histories.time)) == 0)[:, None, None, None]
    pace = (jnp.exp(learn) + jnp.exp(forget)) * histories.elapsed.swapaxes(1, 2)
    return jnp.where(first, start, learn - forget), jnp.where(first, _AT_ONCE, pace)


def _smooth(
    evidence: Evidence, effects: Effects, tiles: Tiles, key: Array
) -> tuple[Posterior, BySkill]:
    histories = _histories(tiles)
    moves = _moves(effects, histories)
    found = forward.passes(_reorder(evidence, histories.sitting, histories.step), *moves)
    others, likelihood = found.predicted * found.later, found.likelihood
    held = profiles(histories.skill.shape[1]).astype(np.float32)
    profile, weighted = others * likelihood, others * likelihood.mean(axis=1, keepdims=True)
    mastery, before = (jnp.einsum("pk,spcr->skcr", held, each) for each in (profile, weighted))
    weight = jnp.broadcast_to(weighted.sum(axis=1, keepdims=True), before.shape)

    def in_tiles(values: Array) -> Array:
        return _reorder(values, histories.step, histories.sitting)

    # A lane with no sitting must not have a weight of zero, as sums are divided by it.
    chances = Chances(*map(in_tiles, (mastery, mastery, weight - 1, before)))
    drawn = in_tiles(forward.draw_history(found, *moves, key).astype(np.float32)) > 0
    chances = chances._replace(weight=chances.weight + 1)
    return Posterior(chances, in_tiles(profile[:, 1:]), drawn), mastery
