"""Mastery as a hidden Markov chain in continuous time, summed out by a forward pass.

Each skill is learnt and forgotten at its own rates, so any stretch of time has its chances of
change. Skills that questions connect share a chain of 2^linked profiles, but each moves by itself,
so one step costs linked · 2^linked, and a history costs that once a sitting.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import sigmoid
from jaxtyping import Bool, Float, Int

from mldcm_core.model.design import Histories, Tiles, profiles
from mldcm_core.model.measurement import Evidence
from mldcm_core.model.structure import Chances, Effects, Posterior

Belief = Float[Array, "profile chain student"]
Beliefs = Float[Array, "step profile chain student"]
_FAINTEST = -40.0
"""No profile's likelihood falls further below the best's, or a sum of them could underflow."""


class _Moves(NamedTuple):
    """The chances of gaining and of losing each skill on the way to each step."""

    up: Float[Array, "step linked chain student"]
    down: Float[Array, "step linked chain student"]


def log_ratio(
    evidence: Evidence, effects: Effects, tiles: Tiles
) -> tuple[Float[Array, "part lane"], Int[Array, " part"]]:
    likelihood, top = _likelihoods(evidence, tiles)
    total, _ = _forward(likelihood, _moves(effects, tiles))
    lanes = evidence.shape[-1]
    pages = jnp.tile(jnp.arange(effects.shape[1] // lanes), len(total))
    return (total + top).reshape(-1, lanes), pages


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
        padded = mastery[np.minimum(np.arange(steps), len(mastery) - 1)]
        heights = heights.at[:, _histories(tiles).skill.T].set(padded)
    rate = learning + forgetting
    return found, jnp.concatenate([learning / rate, rate.clip(max=1e4), *heights])


def _histories(tiles: Tiles) -> Histories:
    assert tiles.histories is not None
    return tiles.histories


def _likelihoods(evidence: Evidence, tiles: Tiles) -> tuple[Beliefs, Float[Array, "chain student"]]:
    """Of each step's answers, relative to its best profile's; and the sum of the logs of those."""
    histories = _histories(tiles)
    in_order = _reorder(evidence, histories.sitting, histories.step)
    top = jax.lax.stop_gradient(jnp.maximum(in_order.max(axis=1, keepdims=True), 0))
    logs = jnp.concatenate([-top, in_order - top], axis=1)
    return jnp.exp(jnp.maximum(logs, _FAINTEST)), top.sum(axis=(0, 1))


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


def _moves(effects: Effects, tiles: Tiles) -> _Moves:
    """Everybody comes to step 0 with no skill, so the chance of starting with one is a gain."""
    histories = _histories(tiles)
    start, learn, forget = effects.reshape(3, -1, effects.shape[1])[:, histories.skill.T]
    elapsed = jnp.diff(histories.time, axis=0).swapaxes(1, 2)
    mixed = -jnp.expm1(-(jnp.exp(learn) + jnp.exp(forget)) * elapsed)
    return _Moves(
        jnp.concatenate([sigmoid(start)[None], mixed * sigmoid(learn - forget)]),
        jnp.concatenate([0 * start[None], mixed * sigmoid(forget - learn)]),
    )


def _forward(likelihood: Beliefs, moves: _Moves) -> tuple[Float[Array, "chain student"], Beliefs]:
    """The log-likelihood, and the chance of each profile given the answers up to each step."""

    def step(belief: Belief, given: tuple[Belief, _Moves]) -> tuple[Belief, tuple[Array, Belief]]:
        seen, (up, down) = given
        for skill in range(len(up)):
            halves = belief.reshape(-1, 2, 1 << skill, *belief.shape[1:])
            to_without = jnp.stack([1 - up[skill], down[skill]])[:, None]
            to_with = jnp.stack([up[skill], 1 - down[skill]])[:, None]
            moved = [(halves * chance).sum(axis=1) for chance in (to_without, to_with)]
            belief = jnp.stack(moved, axis=1).reshape(belief.shape)
        belief *= seen
        total = belief.sum(axis=0)
        return belief / total, (total, belief / total)

    nothing = jnp.zeros(likelihood.shape[1:]).at[0].set(1)
    totals, filtered = jax.lax.scan(step, nothing, (likelihood, moves))[1]
    return jnp.log(totals).sum(axis=0), filtered


def _smooth(
    evidence: Evidence, effects: Effects, tiles: Tiles, key: Array
) -> tuple[Posterior, Float[Array, "step linked chain student"]]:
    histories, moves = _histories(tiles), _moves(effects, tiles)
    likelihood, _ = _likelihoods(evidence, tiles)

    def total(likelihood: Beliefs) -> tuple[Array, Beliefs]:
        each, filtered = _forward(likelihood, moves)
        return each.sum(), filtered

    # The derivative is the backward pass: P(profile | other steps) / P(this step | other steps).
    others, filtered = jax.grad(total, has_aux=True)(likelihood)
    held = profiles(histories.skill.shape[1]).astype(np.float32)
    profile, weighted = others * likelihood, others * likelihood.mean(axis=1, keepdims=True)
    mastery, before = (jnp.einsum("pk,spcr->skcr", held, each) for each in (profile, weighted))
    weight = jnp.broadcast_to(weighted.sum(axis=1, keepdims=True), before.shape)

    def in_tiles(values: Array) -> Array:
        return _reorder(values, histories.step, histories.sitting)

    # A lane with no sitting must not have a weight of zero, as sums are divided by it.
    chances = Chances(*map(in_tiles, (mastery, mastery, weight - 1, before)))
    drawn = in_tiles(_draw_backwards(filtered, moves, key).astype(np.float32)) > 0
    found = Posterior(chances._replace(weight=chances.weight + 1), in_tiles(profile[:, 1:]), drawn)
    return found, mastery


def _draw_backwards(
    filtered: Beliefs, moves: _Moves, key: Array
) -> Bool[Array, "step linked chain student"]:
    """One whole history for each student, so that changes between sittings are drawn jointly."""
    held = profiles(moves.up.shape[1])[..., None, None] > 0

    def step(onwards: Belief, given: tuple[Belief, _Moves, Array]) -> tuple[Belief, Array]:
        belief, (up, down), uniform = given
        sums = (belief * onwards).cumsum(axis=0)
        profile = (sums[:-1] <= uniform * sums[-1]).sum(axis=0)
        now = profile >> np.arange(len(up))[:, None, None] & 1 > 0
        gains = jnp.where(held, jnp.where(now, 1 - down, down), jnp.where(now, up, 1 - up))
        return gains.prod(axis=1), now

    uniform = jax.random.uniform(key, filtered[:, 0].shape)
    return jax.lax.scan(step, 1 + 0 * filtered[0], (filtered, moves, uniform), reverse=True)[1]
