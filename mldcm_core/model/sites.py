"""Priors that several parts of the model use."""

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jax.nn import softplus
from jax.typing import ArrayLike
from jaxtyping import Float
from numpy import ndarray
from numpyro.distributions import Gamma, Normal

_LOGISTIC_VARIANCE = 1.7**2
_ORDINARY_ABSENCE = 0.15
_LIKELY_FALL = 0.05
"""In the class's log-odds over half the course: a few points in its share of masters."""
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


def class_slopes(unseen: ArrayLike) -> Array:
    """Slopes in the class's own log-odds, one for each share of students unseen at the end."""
    slope = numpyro.sample("_class_slope", Normal(0, 1).expand(jnp.shape(unseen)))
    # When only the weak are retested, their answers rule out a rise but say nothing of a fall among
    # the rest, and an even-handed prior would turn that silence into a decline.
    blind = jnp.clip((unseen - _ORDINARY_ABSENCE) / _ORDINARY_ABSENCE, 0, 1)
    numpyro.factor("_falls_are_rare", -jnp.sum(blind * softplus(-slope / _LIKELY_FALL)))
    return slope


def class_levels(skills: int) -> Array:
    return numpyro.sample("_class_level", Normal(0, 2).expand([skills]))


def steepness(sd: ArrayLike) -> Array:
    """From a class's log-odds to its typical student's, which a spread of students steepens.

    Priors are put on the former, so that what they say of the class does not depend on the spread.
    """
    return jnp.sqrt(1 + sd**2 / _LOGISTIC_VARIANCE)


def group_offsets(
    members: Float[ndarray, "group student"], sd: tuple[float, ...], skills: int
) -> Float[Array, "kind skill group"]:
    """For each kind of effect: half of a group's offset is common to its skills, and the offsets
    of all students add up to zero."""
    shape = len(sd), skills, len(members)
    if not len(members):
        return jnp.zeros(shape)
    common = numpyro.sample("_group_common", Normal(0, 1).expand([len(sd), 1, len(members)]))
    own = numpyro.sample("_group_own", Normal(0, 1).expand(shape))
    offsets = np.reshape(sd, (-1, 1, 1)) * (common + own) / np.sqrt(2)
    return offsets - (offsets @ members.sum(axis=1) / members.sum())[..., None]
