"""From draws of the continuous parameters to mastery, which the sampler never sees."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array
from jax.nn import sigmoid
from jaxtyping import UInt32

from mldcm_core.inference.chain import Summary
from mldcm_core.model.design import Answering, Design, Variant
from mldcm_core.model.longitudinal import STRUCTURES
from mldcm_core.model.measurement import Evidence, outcomes, profile_evidence
from mldcm_core.model.structure import Chances, Effects

Sharpener = Callable[[list[Evidence], list[Chances]], list[Chances]]


def summarise(
    one_draw: Callable[[Any, Array], tuple[Summary, Any]], draws: Any, key: UInt32[Array, " 2"]
) -> tuple[Summary, Any]:
    """The summaries of a chunk of draws as one, and whatever else `one_draw` gives for each."""
    keys = jax.random.wrap_key_data(key, impl="philox4x32")
    inputs = draws, jax.random.split(keys, len(jax.tree.leaves(draws)[0]))
    one_draw = jax.jit(one_draw)

    def add(sums: list[Array], given: tuple[Any, Array]) -> tuple[list[Array], Any]:
        (*found, mastered, terms), rest = one_draw(*given)
        return jax.tree.map(jnp.add, sums, found), (mastered, terms, rest)

    shapes, _ = jax.eval_shape(one_draw, *jax.tree.map(lambda leaf: leaf[0], inputs))
    zeros = [jnp.zeros(part.shape) for part in shapes[:-2]]
    sums, (mastered, terms, rest) = jax.lax.scan(add, zeros, inputs)
    return Summary._make([*sums, mastered, terms]), rest


def summary_of(
    variant: Variant,
    design: Design,
    answering: Answering,
    effects: Effects,
    key: Array,
    sharpen: Sharpener | None = None,
) -> Summary:
    """Of one draw."""
    table = outcomes(answering, design)
    evidence = [profile_evidence(table, tiles) for tiles in design.tiles]
    found, terms = STRUCTURES[variant.model].posterior(evidence, effects, design.tiles, key)
    chances = [posterior.chances for posterior in found]
    if sharpen:
        chances = sharpen(evidence, chances)
    parts = []
    for tiles, posterior, own in zip(design.tiles, found, chances, strict=True):
        right = sigmoid(table.full_marks)[tiles.entry]
        gains = (right[:, 1:] - right[:, :1]).swapaxes(1, 2)
        parts.append((*own, right[:, 0, :, None] + gains @ posterior.profile, posterior.drawn))
    joined = [jnp.concatenate([part.ravel() for part in kind]) for kind in zip(*parts, strict=True)]
    return Summary._make([*joined, terms.astype(jnp.float16)])
