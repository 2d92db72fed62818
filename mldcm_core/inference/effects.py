"""Students' effects with the shared parameters held at given draws, by Hamiltonian Monte Carlo.

Given the shared parameters students are independent, so each has a step size, an accept-or-reject
and a random stream of their own, and nothing about one can reach another.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jaxtyping import Float, Int, UInt32

from mldcm_core.inference.chain import Held, Summary, Walkers
from mldcm_core.inference.posterior import summarise, summary_of
from mldcm_core.model.design import Answering, Design, Variant
from mldcm_core.model.longitudinal import STRUCTURES
from mldcm_core.model.measurement import outcomes, profile_evidence

_LEAPFROGS = 5
_TARGET_ACCEPTANCE = 0.8


class _Point(NamedTuple):
    z: Float[Array, "width student"]
    potential: Float[Array, " student"]
    gradient: Float[Array, "width student"]


def advance(
    variant: Variant,
    design: Design,
    held: Held,
    walkers: Walkers,
    gain: Float[Array, ""],
    key: UInt32[Array, " 2"],
) -> tuple[Walkers, Summary]:
    """One draw of every student's effects under each held draw."""

    def under(walkers: Walkers, draw: Held) -> tuple[Walkers, Array]:
        table = outcomes(draw.answering, design)
        evidence = [profile_evidence(table, tiles) for tiles in design.tiles]
        typical = draw.gamma[:, None] + draw.offsets @ design.members

        def effects_at(z: Array) -> Array:
            return typical + draw.root @ z

        def potential(z: Array) -> tuple[Array, Array]:
            each = (0.5 * (z**2).sum(axis=0)).reshape(design.seated.shape)
            for tiles, seen in zip(design.tiles, evidence, strict=True):
                ratio, page = STRUCTURES[variant.model].log_ratio(seen, effects_at(z), tiles)
                each = each.at[page].add(-ratio)
            return each.sum(), each.ravel()

        def point_at(z: Array) -> _Point:
            gradient, each = jax.grad(potential, has_aux=True)(z)
            return _Point(z, each, gradient)

        def transition(_: int, state: tuple[_Point, Walkers]) -> tuple[_Point, Walkers]:
            start, walkers = state
            momentum, jitter, chance = _noise(walkers.stream, walkers.steps, len(start.z))
            step = draw.scale * walkers.step_size * (0.6 + 0.8 * jitter)

            def leapfrog(_: int, moving: tuple[_Point, Array]) -> tuple[_Point, Array]:
                halfway = moving[1] - step / 2 * moving[0].gradient
                point = point_at(moving[0].z + step * halfway)
                return point, halfway - step / 2 * point.gradient

            end, final = jax.lax.fori_loop(0, _LEAPFROGS, leapfrog, (start, momentum))
            error = end.potential - start.potential + 0.5 * (final**2 - momentum**2).sum(axis=0)
            accepted = jnp.nan_to_num(jnp.exp(-jnp.maximum(error, 0)))
            point = jax.tree.map(
                lambda new, old: jnp.where(chance < accepted, new, old), end, start
            )
            step_size = walkers.step_size * jnp.exp(gain * (accepted - _TARGET_ACCEPTANCE))
            return point, Walkers(point.z, step_size, walkers.stream, walkers.steps + 1)

        _, walkers = jax.lax.fori_loop(
            0, draw.transitions, transition, (point_at(walkers.z), walkers)
        )
        return walkers, effects_at(walkers.z)

    def one_draw(draw: tuple[Answering, Array], key: Array) -> tuple[Summary, None]:
        return summary_of(variant, design, *draw, key), None

    walkers, effects = jax.lax.scan(under, walkers, held)
    return walkers, summarise(one_draw, (held.answering, effects), key)[0]


def _noise(
    stream: UInt32[Array, " student"], step: Int[Array, ""], effects: int
) -> tuple[Array, Array, Array]:
    def own(seed: Array) -> Array:
        key = jax.random.wrap_key_data(jnp.stack([seed, step]), impl="philox4x32")
        return jax.random.uniform(key, (effects + 2,), minval=1e-7, maxval=1 - 1e-7)

    uniform = jax.vmap(own, out_axes=1)(stream)
    return jnp.sqrt(2.0) * jax.lax.erf_inv(2 * uniform[2:] - 1), uniform[0], uniform[1]
