"""The simulation design of Pan, Qin & Kingston (2020).

The skill map, the standard deviations and the correlations are our assumptions: the paper gives
them in tables that we did not have. The rest is from its text.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from mldcm_core.study.simulation import Simulation

SKILLS = ["A1", "A2", "A3"]
Q = np.tile([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], (5, 1))
ITEMS = [f"item{number:02}" for number in range(1, len(Q) + 1)]
INTERCEPT, MAIN_EFFECT, INTERACTION = -1.5, 1.5, 0.5
INITIAL_MASTERY = (0.20, 0.25, 0.30)
SLOPE_A_WEEK = 0.05
WEEKS_APART = 8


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
    weeks = rng.normal(WEEKS_APART * np.arange(occasions), 1, (students, occasions)).round(3)
    curve = expit(lines[:, None, :3] + lines[:, None, 3:] * weeks[..., None])
    mastered = rng.random(curve.shape) < curve
    held = mastered @ Q.T
    right = rng.random(held.shape) < expit(
        INTERCEPT + MAIN_EFFECT * held + INTERACTION * (held == 2)
    )

    ids = [f"S{number:05}" for number in range(1, students + 1)]
    tests = [f"T{number}" for number in range(1, occasions + 1)]
    answers = _grid(student=ids, assessment=tests, item=ITEMS).assign(score=right.ravel() * 1)
    answers.insert(2, "time", weeks.repeat(len(ITEMS)))
    truth = _grid(student=ids, assessment=tests, skill=SKILLS)
    return Simulation(
        answers=answers,
        skill_map=pd.DataFrame(Q, pd.Index(ITEMS, name="item"), SKILLS).reset_index(),
        roster=pd.DataFrame({"student": ids}),
        truth=truth.assign(mastered=mastered.ravel() * 1, p_curve=curve.ravel()),
        parameters=_true_parameters(gamma, covariance),
    )


def _grid(**axes: list[str]) -> pd.DataFrame:
    return pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)


def _covariance(equal_correlations: bool) -> NDArray[np.float64]:
    between_skills = 0.6 + 0.4 * np.eye(3)
    if not equal_correlations:
        between_skills[0, 1:] = between_skills[1:, 0] = 0.2
    spread = np.repeat([0.6, 0.03], 3)
    return np.kron([[1, 0.2], [0.2, 1]], between_skills) * np.outer(spread, spread)


def _true_parameters(
    gamma: NDArray[np.float64], covariance: NDArray[np.float64]
) -> dict[str, float]:
    values = {}
    for item, row in zip(ITEMS, Q, strict=True):
        skills = [skill for skill, needed in zip(SKILLS, row, strict=True) if needed]
        values[f"lambda[{item},intercept]"] = INTERCEPT
        values |= {f"lambda[{item},{skill}]": MAIN_EFFECT for skill in skills}
        if len(skills) == 2:
            values[f"lambda[{item},{'*'.join(skills)}]"] = INTERACTION
    names = [f"gamma{order}[{skill}]" for order in (0, 1) for skill in SKILLS]
    values |= dict(zip(names, gamma, strict=True))
    effects = [f"{kind}:{skill}" for kind in ("start", "growth") for skill in SKILLS]
    for a, b in zip(*np.triu_indices(len(effects)), strict=True):
        values[f"G[{effects[a]},{effects[b]}]"] = covariance[a, b]
    return values
