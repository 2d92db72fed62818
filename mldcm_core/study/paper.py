"""The simulation design of Pan, Qin & Kingston (2020).

The skill map, the standard deviations and the correlations are our assumptions: the paper gives
them in tables that we did not have. The rest is from its text.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from mldcm_core.study.simulation import Simulation
from mldcm_core.study.sitting import draw_weeks, sit_tests, skill_names

SKILLS = skill_names(3)
INITIAL_MASTERY = (0.20, 0.25, 0.30)
SLOPE_A_WEEK = 0.05


def simulate_paper(
    students: int = 300,
    occasions: int = 5,
    seed: int = 0,
    *,
    even_growth: bool = True,
    equal_correlations: bool = True,
) -> Simulation:
    """One replication. Skill A1 is the odd one out under uneven growth or unequal correlations."""
    rng = np.random.default_rng(seed)
    slopes = [SLOPE_A_WEEK * even_growth, SLOPE_A_WEEK, SLOPE_A_WEEK]
    gamma = np.concatenate([logit(INITIAL_MASTERY), slopes])
    covariance = _covariance(equal_correlations)
    lines = rng.multivariate_normal(gamma, covariance, students, method="cholesky")
    weeks = draw_weeks(rng, students, occasions)
    curve = expit(lines[:, None, :3] + lines[:, None, 3:] * weeks[..., None])
    simulation = sit_tests(rng, rng.random(curve.shape) < curve, weeks)
    return replace(
        simulation,
        truth=simulation.truth.assign(p_curve=curve.ravel()),
        parameters=simulation.parameters | _true_parameters(gamma, covariance),
    )


def _covariance(equal_correlations: bool) -> NDArray[np.float64]:
    between_skills = 0.6 + 0.4 * np.eye(3)
    if not equal_correlations:
        between_skills[0, 1:] = between_skills[1:, 0] = 0.2
    spread = np.repeat([0.6, 0.03], 3)
    return np.kron([[1, 0.2], [0.2, 1]], between_skills) * np.outer(spread, spread)


def _true_parameters(
    gamma: NDArray[np.float64], covariance: NDArray[np.float64]
) -> dict[str, float]:
    names = [f"gamma{order}[{skill}]" for order in (0, 1) for skill in SKILLS]
    values = dict(zip(names, gamma, strict=True))
    effects = [f"{kind}:{skill}" for kind in ("start", "growth") for skill in SKILLS]
    for a, b in zip(*np.triu_indices(len(effects)), strict=True):
        values[f"G[{effects[a]},{effects[b]}]"] = covariance[a, b]
    return values
