"""Question rules: how much of a question's gain each pattern of its skills earns."""

import jax.numpy as jnp
import numpyro
from jax import Array
from jax.nn import sigmoid, softmax
from jaxtyping import Float
from numpy import ndarray
from numpyro.distributions import Normal

from mldcm_core.model.design import profiles
from mldcm_core.model.sites import pooled, spread

Centring = Float[ndarray, "pattern question"]
Shares = Float[Array, "pattern question"]


def shares_of_gain(rule: str, centring: Centring) -> Shares:
    """0 with no skill, 1 with all, and never less for one skill more."""
    held = profiles(len(centring).bit_length() - 1)
    # With one skill there is nothing to combine, and every rule is the same.
    return _RULES[rule if len(held) > 2 else "dina"](held, centring)


def _all_needed(held: ndarray, _: Centring) -> Shares:
    return jnp.asarray(held.all(axis=1, keepdims=True), float)


def _any_will_do(held: ndarray, _: Centring) -> Shares:
    return jnp.asarray(held.any(axis=1, keepdims=True), float)


def _additive(held: ndarray, centring: Centring) -> Shares:
    skills = held.shape[1]
    sd = spread(f"partial_sd[{skills} skills]", 0.6)
    weights = pooled(f"_weights{len(held)}", 0.0, sd, 0 * centring[:skills])
    return jnp.asarray(held, float) @ softmax(weights, axis=0)


def _free(held: ndarray, centring: Centring) -> Shares:
    """Each pattern keeps a fraction of the least share among those with one more skill."""
    (patterns, skills), count = held.shape, centring.shape[1]
    mean = numpyro.sample(f"partial_mean[{skills} skills]", Normal(0, 1))
    sd = spread(f"partial_sd[{skills} skills]", 0.9)
    kept = sigmoid(pooled(f"_partial{patterns}", mean, sd, centring[1:-1]))
    shares = {0: jnp.zeros(count), patterns - 1: jnp.ones(count)}
    bits = [1 << skill for skill in range(skills)]
    for pattern in range(patterns - 2, 0, -1):
        above = jnp.stack([shares[pattern | bit] for bit in bits if not pattern & bit])
        shares[pattern] = kept[pattern - 1] * above.min(axis=0)
    return jnp.stack([shares[pattern] for pattern in range(patterns)])


_RULES = {"lcdm": _free, "dina": _all_needed, "dino": _any_will_do, "additive": _additive}
