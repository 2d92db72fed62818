"""From draws of the continuous parameters to mastery, which the sampler never sees."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.nn import sigmoid
from jaxtyping import Float, UInt32

from mldcm_core.inference.chain import Summary
from mldcm_core.model.design import Tiles
from mldcm_core.model.growth import mastery_logits
from mldcm_core.model.mastery import infer_mastery
from mldcm_core.model.measurement import profile_evidence


def summarise(
    groups: tuple[Tiles, ...],
    logits: Float[Array, "draw entry"],
    lines: Float[Array, "draw effect student"],
    key: UInt32[Array, " 2"],
) -> Summary:
    def chances(logits: Array, lines: Array) -> list[Array]:
        parts = zip(*(_chances(tiles, logits, lines) for tiles in groups), strict=True)
        return [jnp.concatenate([part.ravel() for part in kind]) for kind in parts]

    def add(sums: list[Array], draw: tuple[Array, Array]) -> tuple[list[Array], Array]:
        found = chances(*draw)
        return jax.tree.map(jnp.add, sums, found), found[0]

    zeros = [jnp.zeros(part.shape) for part in jax.eval_shape(chances, logits[0], lines[0])]
    sums, p_mastery = jax.lax.scan(add, zeros, (logits, lines))
    mastered = jax.random.bernoulli(jax.random.wrap_key_data(key, impl="philox4x32"), p_mastery)
    return Summary._make([*sums, mastered, lines.astype(jnp.float16)])


def _chances(tiles: Tiles, logits: Array, lines: Array) -> tuple[Array, ...]:
    evidence = profile_evidence(logits, tiles)
    mastery = infer_mastery(evidence, mastery_logits(lines, tiles))
    # Weighting draws by 1 / P(these answers | the lines) takes the sitting back out of the lines.
    # Dividing by the same chance at even odds keeps the weights near 1.
    even = infer_mastery(evidence, jnp.zeros_like(tiles.time))
    weight = jnp.exp(jnp.minimum(even.log_ratio - mastery.log_ratio, 20))[:, None]
    right = sigmoid(logits)[tiles.entry]
    gains = (right[:, 1:] - right[:, :1]).swapaxes(1, 2)
    return (
        mastery.skill,
        mastery.prior,
        jnp.broadcast_to(weight, mastery.prior.shape),
        weight * mastery.prior,
        right[:, 0, :, None] + gains @ mastery.profile,
    )
