"""The two kinds of prior that pool questions."""

import jax.numpy as jnp
import numpyro
from jax import Array
from jax.typing import ArrayLike
from numpyro.distributions import Gamma, Normal

_LEAST_SPREAD = 0.1
"""No two questions are quite alike, and a spread of zero would pinch the sampler's space shut."""


def pooled(name: str, mean: ArrayLike, sd: ArrayLike, centring: ArrayLike) -> Array:
    """Normal(mean, sd), explored as a z-score at `centring` 0 and as itself at 1."""
    width = jnp.exp(centring * jnp.log(sd))
    raw = numpyro.sample(name, Normal(centring * mean, width))
    return mean + (raw - centring * mean) * sd / width


def spread(name: str, typical: float) -> Array:
    """A pool's standard deviation, whose prior mean is `typical`."""
    excess = numpyro.sample(f"_{name}", Gamma(2, 2 / (typical - _LEAST_SPREAD)))
    return numpyro.deterministic(name, _LEAST_SPREAD + excess)
