"""Both ways of exploring the correlations have the prior that the method describes."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpyro import handlers
from numpyro.infer.util import log_density
from scipy.stats import beta, wishart

from mldcm_core.model.wishart import wishart_root

SKILLS, SIZE = 2, 4
TYPICAL = np.array([0.7, 0.4, 0.8], np.float32)


@pytest.mark.parametrize("centred", [False, True])
def test_the_density_is_a_wisharts(centred):
    draw = partial(wishart_root, SKILLS, centred=centred)
    sites = handlers.trace(handlers.seed(draw, 0)).get_trace()
    free = {name: site["value"] for name, site in sites.items() if not site["is_observed"]}
    del free["_typical_correlation"]
    flat, unravel = jax.flatten_util.ravel_pytree(free)

    def given(values):
        return unravel(values) | {"_typical_correlation": jnp.asarray(TYPICAL)}

    def matrix(values):
        root = handlers.substitute(draw, given(values))()
        return root @ root.T

    jacobian = jax.jit(jax.jacobian(lambda values: matrix(values)[np.tril_indices(SIZE)]))(flat)
    found = log_density(draw, (), {}, given(flat))[0] - np.linalg.slogdet(jacobian)[1]

    levels, slopes = (rho + (1 - rho) * np.eye(SKILLS) for rho in TYPICAL[:2])
    fan = 2 * TYPICAL[2] - 1
    scale = np.kron([[1, fan], [fan, fan**2]], levels) + np.kron(np.diag([0, 1 - fan**2]), slopes)
    expected = wishart(SIZE + 3, scale).logpdf(matrix(flat)) + beta(2, 2).logpdf(TYPICAL).sum()
    assert found == pytest.approx(expected, abs=1e-3)
