"""Ways to sample from a prior that leave it unchanged but are easier for NUTS to explore."""

import jax.numpy as jnp
import numpyro
from jax import Array
from jax.nn import softplus
from jax.typing import ArrayLike
from numpyro.distributions import Distribution, ImproperUniform, Normal, constraints

_ANSWERS_WORTH_THE_PRIOR = 60.0


def pooled(name: str, mean: ArrayLike, sd: ArrayLike, centring: ArrayLike) -> Array:
    """Normal(mean, sd), non-centred where `answers` are few and centred where they are many."""
    width = jnp.exp(centring * jnp.log(sd))
    raw = numpyro.sample(name, Normal(centring * mean, width))
    return mean + (raw - centring * mean) * sd / width


def positive(name: str, prior: Distribution) -> Array:
    return numpyro.sample(name, prior)
