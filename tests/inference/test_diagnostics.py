import numpy as np
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from mldcm_core.inference.convergence import missed, out_of_reach
from mldcm_core.inference.diagnostics import r_hat_and_ess
from mldcm_core.inference.messages import Checks


def test_r_hat_and_ess_agree_with_arviz():
    noise = np.random.default_rng(0).normal(size=(5, 2, 1000))
    draws = np.stack(
        [lfilter([1], [1, -rho], x) for rho, x in zip([0, 0.5, 0.9, 0.3, 0.3], noise, strict=True)]
    )
    draws[3, 0] += 1
    draws[4, 0] *= 3
    r_hat, ess = r_hat_and_ess(np.exp(draws / 3))
    np.testing.assert_allclose(r_hat, array_stats.rhat(np.exp(draws / 3)), atol=1e-4)
    # ArviZ adds one last lag to the sum, which we leave out.
    np.testing.assert_allclose(ess, array_stats.ess(np.exp(draws / 3)), rtol=0.03)


def test_each_rule_of_convergence_counts():
    good = {
        "max_r_hat": 1.05,
        "min_ess_bulk": 100,
        "min_ess_growth": 400,
        "max_mc_error": 0.015,
        "divergences": 9,
        "draws": 1000,
    }
    assert not missed(Checks(**good))
    assert not missed(Checks(**good | {"min_ess_growth": None}))
    for name, value in [
        ("max_r_hat", 1.051),
        ("max_r_hat", np.nan),
        ("min_ess_bulk", 99),
        ("min_ess_growth", 399),
        ("max_mc_error", 0.016),
        ("divergences", 10),
    ]:
        assert len(missed(Checks(**good | {name: value}))) == 1


def test_a_long_run_goes_on_only_while_it_can_still_converge():
    assert not out_of_reach(100, 768) and not out_of_reach(1.5, 16_000)
    assert out_of_reach(3, 16_000) and out_of_reach(np.nan, 16_000) and out_of_reach(1, 32_000)
