"""The prior on G (equation 7), held as a square root so that u = root · z with z standard normal.

Real students who are strong in one skill tend to be strong in the others, and one class says
little about any single variance. So the skills share a typical spread and a typical correlation,
both learnt, and each departs from them as far as its own answers demand.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jaxtyping import Float
from numpyro.distributions import Gamma, HalfNormal, Normal

from mldcm_core.model.design import FULL_COVARIANCE_SKILLS
from mldcm_core.model.wishart import solved, wishart_root

_MANY_STUDENTS = 500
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
        rows = solved(self.shared, jnp.eye(self.width, skills))
        return rows / jnp.linalg.norm(rows, axis=0)


def typical_spreads(
    kinds: int, skills: int, means: tuple[float, float] = _TYPICAL_SD
) -> tuple[Float[Array, " 2"], Float[Array, "kind skill"]]:
    """The typical SDs of level and of change, and each skill's SD as a multiple of them."""
    typical = numpyro.sample("_typical_sd", Gamma(2, 2 / np.array(means)))
    departure = numpyro.sample("_sd_departure", Normal(0, 0.3).expand([kinds, skills]))
    return typical, jnp.exp(departure)


def covariance_root(skills: int, students: int) -> Root:
    typical, relative = typical_spreads(2, skills)
    sd = (typical[:, None] * relative).ravel()
    if skills > FULL_COVARIANCE_SKILLS:
        return _factored(sd)
    rows = wishart_root(skills, centred=skills > 1 and students >= _MANY_STUDENTS)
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
