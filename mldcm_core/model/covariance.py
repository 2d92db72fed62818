"""The prior on G (equation 7), held as a square root so that u = root · z with z standard normal.

Real students who are strong in one skill tend to be strong in the others, and one class says
little about any single variance. So the skills share a typical spread and a typical correlation,
both learnt, and each departs from them as far as its own answers demand.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jaxtyping import Float
from numpyro.distributions import Beta, Chi2, Gamma, HalfNormal, Normal

from mldcm_core.model.design import FULL_COVARIANCE_SKILLS

_TYPICAL_SD = (3.0, 1.0)
"""Prior means, in log-odds, for students' levels and for their slopes over half the course."""


class Root(NamedTuple):
    sd: Float[Array, " effect"]
    shared: Float[Array, "effect factor"]
    own: Float[Array, "3 skill"] | None
    """Each skill's lower-triangular 2 × 2 block; None when `shared` is the whole root."""

    @classmethod
    def of(cls, shared: Float[Array, "effect factor"]) -> "Root":
        return cls(jnp.linalg.norm(shared, axis=1), shared, None)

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

    def level_directions(self) -> Float[Array, "width skill"]:
        """Unit vectors in z, each of which moves one skill's level and no other skill."""
        skills = len(self.sd) // 2
        if self.own is not None:
            return jnp.eye(self.width, skills, -self.shared.shape[1])
        # Forward substitution; LAPACK's would tie compiled programs to a library loaded later.
        targets = jnp.eye(self.width, skills)

        def solve(row: Array, rows: Array) -> Array:
            return rows.at[row].set(
                (targets[row] - self.shared[row] @ rows) / self.shared[row, row]
            )

        rows = jax.lax.fori_loop(0, self.width, solve, 0 * targets)
        return rows / jnp.linalg.norm(rows, axis=0)


def typical_spreads(
    kinds: int, skills: int, means: tuple[float, float] = _TYPICAL_SD
) -> tuple[Float[Array, " 2"], Float[Array, "kind skill"]]:
    """The typical SDs of level and of change, and each skill's SD as a multiple of them."""
    typical = numpyro.sample("_typical_sd", Gamma(2, 2 / np.array(means)))
    departure = numpyro.sample("_sd_departure", Normal(0, 0.3).expand([kinds, skills]))
    return typical, jnp.exp(departure)


def covariance_root(skills: int) -> Root:
    typical, relative = typical_spreads(2, skills)
    sd = (typical[:, None] * relative).ravel()
    return _unstructured(sd) if skills <= FULL_COVARIANCE_SKILLS else _factored(sd)


def _unstructured(sd: Float[Array, " effect"]) -> Root:
    """Any correlation matrix: a Wishart draw (by Bartlett's method) scaled to a unit diagonal.

    With an identity scale that is exactly LKJ(2). Here the scale has one correlation among all
    levels, another among all slopes, and a third, `fan`, between each skill's level and its slope.
    `tilt` is its Cholesky factor.
    """
    size, skills = len(sd), len(sd) // 2
    typical = numpyro.sample("_typical_correlation", Beta(2, 2).expand([3]))
    rho, fan = typical[:2].repeat(skills), 2 * typical[2] - 1
    j = np.tile(np.arange(skills), 2)
    diagonal = jnp.sqrt((1 - rho) * (1 + j * rho) / (1 + (j - 1) * rho))
    below = diagonal * rho / (1 + j * rho)
    tilt = np.eye(size) * diagonal + np.kron(np.eye(2), np.tri(skills, k=-1)) * below
    tilt = jnp.concatenate(
        [tilt[:skills], fan * tilt[:skills] + jnp.sqrt(1 - fan**2) * tilt[skills:]]
    )

    chi2 = numpyro.sample("_bartlett_diagonal", Chi2(size + 3.0 - np.arange(size)))
    normal = numpyro.sample("_bartlett_lower", Normal(0, 1).expand([size * (size - 1) // 2]))
    place = np.zeros((size, size), int)
    place[np.tril_indices(size, -1)] = np.arange(len(normal))
    rows = tilt @ (np.eye(size) * jnp.sqrt(chi2) + np.tri(size, k=-1) * normal[place])
    return Root(sd, rows * (sd / jnp.linalg.norm(rows, axis=1))[:, None], None)


def _factored(sd: Float[Array, " effect"]) -> Root:
    """A factor for level, which slopes may follow too, a factor for slope, and a block a skill."""
    skills = len(sd) // 2
    level, slope = numpyro.sample("_typical_loading", HalfNormal(np.array([1.2, 1.0])))
    both = numpyro.sample("_typical_cross_loading", Normal(0, 0.5).expand([1]))
    departure = numpyro.sample("_loading_departure", Normal(0, 0.3).expand([4, skills]))
    level, slope, both = level + departure[0], slope + departure[1], both + departure[2]
    tie = 1.5 * departure[3]
    level_unit = sd[:skills] / jnp.sqrt(1 + level**2)
    slope_unit = sd[skills:] / jnp.sqrt(1 + slope**2 + both**2 + tie**2)
    shared = jnp.block([[level * level_unit, both * slope_unit], [0 * level, slope * slope_unit]])
    return Root(sd, shared.T, jnp.stack([level_unit, tie * slope_unit, slope_unit]))
