"""For each optional part of the model, a class that calls for it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from mldcm_core.study.models import simulate_model
from mldcm_core.study.simulation import Simulation
from mldcm_core.study.sitting import WEEKS_APART, draw_weeks, sit_tests, skill_names

OCCASIONS, SKILLS = 4, 3
_TEST: dict[str, Any] = {"questions": 12, "main_effect": 3.0}
"""As short as a teacher's quiz. Masters get a one-skill question right four times in five."""


def with_part_marks(students: int, seed: int) -> Simulation:
    return simulate_model("growth", students, OCCASIONS, seed, points=3, **_TEST)


def with_recall(students: int, seed: int) -> Simulation:
    """Four times in ten, a student repeats their last answer, right or wrong."""
    return simulate_model("growth", students, OCCASIONS, seed, recall=0.4, **_TEST)


def with_groups(students: int, seed: int) -> Simulation:
    """Two groups start alike. One stands still, and the other gains about 40 points."""
    rng = np.random.default_rng(seed)
    weeks, tutored = draw_weeks(rng, students, OCCASIONS), np.arange(students) % 2
    curve = expit(_starts(rng, students) + 0.1 * (tutored[:, None] * weeks)[..., None])
    simulation = sit_tests(rng, rng.random(curve.shape) < curve, weeks, **_TEST)
    groups = np.where(tutored, "Tutored", "Usual")
    return replace(simulation, roster=simulation.roster.assign(group=groups))


def with_lessons(students: int, seed: int) -> Simulation:
    """Each skill is taught for ten hours, between two of the tests, and grows only then."""
    rng = np.random.default_rng(seed)
    weeks, taught = draw_weeks(rng, students, OCCASIONS), WEEKS_APART * (np.arange(SKILLS) + 0.5)
    curve = expit(_starts(rng, students) - 1 + 4 * (weeks[..., None] >= taught))
    simulation = sit_tests(rng, rng.random(curve.shape) < curve, weeks, **_TEST)
    lessons = pd.DataFrame({"skill": skill_names(SKILLS), "time": taught, "hours": 10.0})
    return replace(simulation, lessons=lessons)


def _starts(rng: np.random.Generator, students: int) -> np.ndarray:
    return -1 + rng.normal(size=(students, 1, 1)) + rng.normal(size=(students, 1, SKILLS))
