"""Classes drawn from each structural model, sitting the paper's test."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from mldcm_core.study.simulation import Simulation
from mldcm_core.study.sitting import draw_weeks, sit_tests, skill_names

Truth = tuple[NDArray[np.bool_], dict[str, NDArray[np.float64]]]
"""`[student, occasion, skill]` mastery, and the parameters that each skill has."""


def simulate_model(
    model: str, students: int = 300, occasions: int = 5, seed: int = 0, skills: int = 3, **test: Any
) -> Simulation:
    """`test` has the options of `sit_tests`."""
    rng = np.random.default_rng(seed)
    weeks = draw_weeks(rng, students, occasions)
    mastered, by_skill = _MODELS[model](rng, weeks, skills)
    simulation = sit_tests(rng, mastered, weeks, **test)
    parameters = {
        f"{name}[{skill}]": value
        for name, values in by_skill.items()
        for skill, value in zip(skill_names(skills), values, strict=True)
    }
    return replace(simulation, parameters=simulation.parameters | parameters)


def _growth(rng: np.random.Generator, weeks: NDArray[np.float64], skills: int) -> Truth:
    """Students differ far more than in the paper's design, and each skill goes its own way."""
    start, slope = np.linspace(-1.5, -0.5, skills), np.linspace(0.08, 0.04, skills)
    correlation = 0.3 + 0.7 * np.eye(skills)
    own = rng.multivariate_normal(0 * start, correlation, (2, len(weeks), 1), method="cholesky")
    curve = expit(start + 2 * own[0] + (slope + 0.05 * own[1]) * weeks[..., None])
    return rng.random(curve.shape) < curve, {"gamma0": start, "gamma1": slope}


def _higher_order(rng: np.random.Generator, weeks: NDArray[np.float64], skills: int) -> Truth:
    start, loading = np.linspace(-1.5, -0.5, skills), np.linspace(1.5, 2.5, skills)
    middle, growth = np.median(weeks, axis=0)[[0, -1]].mean(), 0.03
    level, pace = rng.normal(size=(2, len(weeks), 1))
    ability = level + growth * weeks + 0.02 * pace * (weeks - middle)
    curve = expit(start + loading * ability[..., None])
    parameters = {"gamma0": start, "gamma1": growth * loading, "loading": loading}
    return rng.random(curve.shape) < curve, parameters


def _transition(rng: np.random.Generator, weeks: NDArray[np.float64], skills: int) -> Truth:
    start, learning = np.linspace(-1.5, -0.5, skills), np.linspace(0.04, 0.02, skills)
    forgetting = np.linspace(0.004, 0.008, skills)
    ability = rng.normal(size=(len(weeks), 1))
    up, down = learning * np.exp(0.5 * ability), forgetting * np.exp(-0.3 * ability)
    chance, mastered = expit(start + 1.5 * ability), []
    for elapsed in np.diff(weeks, append=0).T[..., None].clip(0):
        mastered.append(rng.random(chance.shape) < chance)
        limit = up / (up + down)
        chance = limit + (mastered[-1] - limit) * np.exp(-(up + down) * elapsed)
    parameters = {"gamma0": start, "learning_rate": learning, "forgetting_rate": forgetting}
    return np.stack(mastered, axis=1), parameters


_MODELS = {"growth": _growth, "higher-order": _higher_order, "transition": _transition}
