"""A prior that allows any correlations among students' levels and slopes, and expects like ones.

They are those of a Wishart draw. With an identity scale that is exactly LKJ(2). Here the scale has
one correlation among all levels, another among all slopes, and a third between each skill's level
and its slope.
"""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jaxtyping import Float
from numpyro.distributions import Beta, Chi2, Normal

Triangle = Float[Array, "effect effect"]
_SPARE_FREEDOM = 3.0


def wishart_root(skills: int, *, centred: bool) -> Triangle:
    """The draw's Cholesky factor, by Bartlett's method.

    `centred` changes no result. A large class fixes the correlations among levels far more tightly
    than the parts that make them up, so they are then sampled directly. Otherwise the sampler would
    have to creep along the thin curved ridge on which those parts agree.
    """
    size, scale = 2 * skills, _scale_root(skills)
    freedom, direct = size + _SPARE_FREEDOM, skills * centred
    chi2 = numpyro.sample("_bartlett_diagonal", Chi2(freedom - np.arange(direct, size)))
    below = np.tri(size, k=-1)[direct:]
    normal = numpyro.sample("_bartlett_lower", Normal(0, 1).expand([int(below.sum())]))
    diagonal = np.eye(size)[direct:] * jnp.pad(jnp.sqrt(chi2), (direct, 0))
    parts = _filled(below, normal) + diagonal
    if centred:
        levels = _level_parts(scale[:skills, :skills], freedom)
        parts = jnp.concatenate([jnp.pad(levels, ((0, 0), (0, skills))), parts])
    return scale @ parts


def solved(lower: Triangle, targets: Float[Array, "effect any"]) -> Float[Array, "effect any"]:
    """Forward substitution; LAPACK's would tie compiled programs to a library loaded later."""

    def solve(row: Array, rows: Array) -> Array:
        return rows.at[row].set((targets[row] - lower[row] @ rows) / lower[row, row])

    return jax.lax.fori_loop(0, len(lower), solve, 0 * targets)


def _scale_root(skills: int) -> Triangle:
    typical = numpyro.sample("_typical_correlation", Beta(2, 2).expand([3]))
    rho, fan = typical[:2].repeat(skills), 2 * typical[2] - 1
    j = np.tile(np.arange(skills), 2)
    diagonal = jnp.sqrt((1 - rho) * (1 + j * rho) / (1 + (j - 1) * rho))
    below = diagonal * rho / (1 + j * rho)
    apart = np.eye(2 * skills) * diagonal + np.kron(np.eye(2), np.tri(skills, k=-1)) * below
    return jnp.concatenate(
        [apart[:skills], fan * apart[:skills] + jnp.sqrt(1 - fan**2) * apart[skills:]]
    )


def _level_parts(scale: Triangle, freedom: float) -> Triangle:
    """From variances and partial correlations, which an identity scale would make independent
    (Lewandowski, Kurowicka & Joe 2009). The factor is the ratio of the two scales' densities."""
    below = np.tri(len(scale), k=-1)
    shape = (freedom - 1 - np.nonzero(below)[1]) / 2
    partial = _filled(below, 2 * numpyro.sample("_partial_correlation", Beta(shape, shape)) - 1)
    variance = numpyro.sample("_level_variance", Chi2(freedom).expand([len(scale)]))
    unexplained = variance[:, None] * jnp.exp(jnp.log1p(-(partial**2)) @ below.T)
    parts = solved(scale, (partial + np.eye(len(scale))) * jnp.sqrt(unexplained))
    stretch = variance.sum() - (parts**2).sum()
    numpyro.factor("_level_scale", stretch / 2 - freedom * jnp.log(jnp.diag(scale)).sum())
    return parts


def _filled(mask: np.ndarray, values: Array) -> Array:
    """The values where the mask is 1, row by row. A look-up is quicker than a scatter."""
    place = np.zeros(mask.shape, int)
    place[mask > 0] = np.arange(len(values))
    return values[place] * mask
