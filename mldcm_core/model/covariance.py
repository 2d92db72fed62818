"""The prior on G (equation 7), held as a square root so that u = root · z."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jaxtyping import Float
from numpyro.distributions import Beta, Chi2, Gamma, HalfNormal, Normal

from mldcm_core.model.design import FULL_COVARIANCE_SKILLS


class Root(NamedTuple):
    sd: Float[Array, " effect"]
    shared: Float[Array, "effect factor"]
    own: Float[Array, "3 skill"] | None
    """Each skill's lower-triangular 2 × 2 block; None when `shared` is the whole root."""

    @property
    def width(self) -> int:
        return self.shared.shape[1] + (0 if self.own is None else len(self.sd))

    def times(self, z: Float[Array, "width student"]) -> Float[Array, "effect student"]:
        factors = self.shared.shape[1]
        u = self.shared @ z[:factors]
        if self.own is None:
            return u
        level, slope = jnp.split(z[factors:], 2)
        a, b, c = self.own[..., None]
        return u + jnp.concatenate([a * level, b * level + c * slope])


def covariance_root(skills: int) -> Root:
    typical = numpyro.sample("typical_sd", Gamma(2, np.array([2 / 3, 2.0])))
    departure = numpyro.sample("sd_departure", Normal(0, 0.3).expand([2, skills]))
    sd = (typical[:, None] * jnp.exp(departure)).ravel()
    if skills <= FULL_COVARIANCE_SKILLS:
        rows = _unstructured(skills)
        return Root(sd, rows * (sd / jnp.linalg.norm(rows, axis=1))[:, None], None)
    common = numpyro.sample("common_loading", HalfNormal(np.array([1.2, 1.0])))
    loading = numpyro.sample("loading", Normal(0, 0.3).expand([2 * skills, 2]))
    loading += jnp.diag(common).repeat(skills, axis=0)
    tie = numpyro.sample("level_to_slope", Normal(0, 0.5).expand([skills]))
    length = jnp.sqrt(1 + (loading**2).sum(axis=1) + jnp.concatenate([0 * tie, tie**2]))
    unit = sd / length
    own = jnp.stack([unit[:skills], unit[skills:] * tie, unit[skills:]])
    return Root(sd, loading * unit[:, None], own)


def _unstructured(skills: int) -> Float[Array, "effect effect"]:
    size = 2 * skills
    rho = numpyro.sample("typical_correlation", Beta(2, 2).expand([2]))
    j = np.tile(np.arange(skills), 2)
    rho = rho.repeat(skills)
    diagonal = jnp.sqrt((1 - rho) * (1 + j * rho) / (1 + (j - 1) * rho))
    below = diagonal * rho / (1 + j * rho)
    tilt = np.eye(size) * diagonal + np.kron(np.eye(2), np.tri(skills, k=-1)) * below
    chi2 = numpyro.sample("bartlett_diagonal", Chi2(size + 3.0 - np.arange(size)))
    normal = numpyro.sample("bartlett_lower", Normal(0, 1).expand([size * (size - 1) // 2]))
    place = np.zeros((size, size), int)
    place[np.tril_indices(size, -1)] = np.arange(len(normal))
    return tilt @ (np.eye(size) * jnp.sqrt(chi2) + np.tri(size, k=-1) * normal[place])
