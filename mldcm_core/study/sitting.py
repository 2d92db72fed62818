"""The paper's test, sat by students whose mastery is given."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from mldcm_core.study.simulation import Simulation

INTERCEPT = -1.5
_TWO_SKILLS = {"lcdm": (1.5, 0.5), "dina": (0, 3.5), "dino": (3.5, -3.5), "additive": (1.75, 0)}
"""Each main effect, and the interaction."""
WEEKS_APART = 8


def skill_names(count: int) -> list[str]:
    return [f"A{number}" for number in range(1, count + 1)]


def draw_weeks(rng: np.random.Generator, students: int, occasions: int) -> NDArray[np.float64]:
    return rng.normal(WEEKS_APART * np.arange(occasions), 1, (students, occasions)).round(3)


def sit_tests(
    rng: np.random.Generator,
    mastered: NDArray[np.bool_],
    weeks: NDArray[np.float64],
    *,
    questions: int = 30,
    rule: str = "lcdm",
    main_effect: float = 1.5,
    points: int = 1,
    recall: float = 0.0,
) -> Simulation:
    """`mastered` is `[student, occasion, skill]`. Questions go round each skill, then each pair.

    `main_effect` is that of a question on one skill. Each has `points` parts, marked separately.
    `recall` is the chance that a student gives the answer that they gave last time.
    """
    students, occasions, count = mastered.shape
    skills, singles = skill_names(count), np.eye(count, dtype=int)
    needs = np.resize([*singles, *map(sum, combinations(singles, 2))], (questions, count))
    main = np.where(needs.sum(axis=1) == 2, _TWO_SKILLS[rule][0], main_effect)
    held, interaction = mastered @ needs.T, _TWO_SKILLS[rule][1]
    chance = expit(INTERCEPT + main * held + interaction * (held == 2))
    scores = (rng.random((points, *held.shape)) < chance).sum(axis=0)
    for now in range(1, occasions):
        recalled = rng.random((students, questions)) < recall
        scores[:, now][recalled] = scores[:, now - 1][recalled]

    ids = [f"S{number:05}" for number in range(1, students + 1)]
    tests = [f"T{number}" for number in range(1, occasions + 1)]
    items = [f"item{number:02}" for number in range(1, questions + 1)]
    answers = _grid(student=ids, assessment=tests, item=items).assign(score=scores.ravel())
    answers.insert(2, "time", weeks.repeat(questions))
    terms = {}
    for item, row, effect in zip(items, needs, main, strict=True):
        own = [skill for skill, needed in zip(skills, row, strict=True) if needed]
        terms[f"lambda[{item},intercept]"] = INTERCEPT
        terms |= {f"lambda[{item},{skill}]": effect for skill in own if effect}
        if len(own) == 2 and interaction:
            terms[f"lambda[{item},{'*'.join(own)}]"] = interaction
    return Simulation(
        answers=answers.assign(max_score=points) if points > 1 else answers,
        skill_map=pd.DataFrame(needs, pd.Index(items, name="item"), skills).reset_index(),
        roster=pd.DataFrame({"student": ids}),
        truth=_grid(student=ids, assessment=tests, skill=skills).assign(
            mastered=mastered.ravel() * 1
        ),
        parameters=terms,
    )


def _grid(**axes: list[str]) -> pd.DataFrame:
    return pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)
