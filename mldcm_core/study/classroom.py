"""Simulated classes that behave like real ones, and so break the model's assumptions.

Students gain a skill in a jump and mostly keep it, every quiz has new questions, quizzes differ in
difficulty, and some students are absent. No growth curve lies behind the data.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, ndtr

from mldcm_core.errors import InputError, Problem
from mldcm_core.study.names import SKILL_NAMES, invented_names
from mldcm_core.study.simulation import Simulation

FIRST_QUIZ = pd.Timestamp("2026-09-11")
CLASS_SIZE = 28


def simulate_classroom(
    students: int = 28,
    skills: int = 3,
    quizzes: int = 4,
    seed: int = 0,
    *,
    questions_a_skill: int = 4,
    skills_a_quiz: int = 4,
    two_skill_questions: int = 0,
    start: tuple[float, float] = (0.15, 0.45),
    gain: tuple[float, float] = (0.1, 0.5),
    lapse: float = 0.03,
    absence: float = 0.05,
    wrong_tags: float = 0.0,
    easiness: list[float] | None = None,
) -> Simulation:
    """A class with a quiz each Friday.

    Each skill's share of masters begins within `start` and rises by an amount within `gain` from
    its first quiz to its last. A master has a `lapse` chance of being without the skill on any one
    day. `two_skill_questions` is per quiz. `wrong_tags` is the share of questions filed under
    another skill of their quiz. `easiness` shifts each quiz's log-odds; by default it is drawn.
    """
    if skills > quizzes * skills_a_quiz:
        what = f"{quizzes} quizzes of {skills_a_quiz} skills cannot cover {skills} skills."
        raise InputError([Problem(what, "Ask for more quizzes or fewer skills.")])
    rng = np.random.default_rng(seed)
    schedule = _schedule(skills, quizzes, min(skills_a_quiz, skills))
    shifts = rng.normal(0, 0.25, quizzes) if easiness is None else easiness
    # Half of the variance in who learns first is shared by all skills.
    ability = rng.normal(size=(students, 1)) + rng.normal(size=(students, skills))
    rank = ndtr(ability / np.sqrt(2))
    first, rise = rng.uniform(*start, skills), rng.uniform(*gain, skills)
    ids = np.array([f"S{number:04}" for number in range(1, students + 1)])
    names = [
        SKILL_NAMES[skill] if skill < len(SKILL_NAMES) else f"Skill {skill + 1}"
        for skill in range(skills)
    ]

    answers, tags, questions, truth = [], [], [], []
    for quiz, tested in enumerate(schedule):
        title = f"Quiz {quiz + 1}"
        share = first + rise * [_progress(schedule, skill, quiz) for skill in range(skills)]
        mastered = (rank > 1 - share) & (rng.random(rank.shape) >= lapse)
        present = rng.random(students) >= absence
        needs = [[skill] for skill in tested for _ in range(questions_a_skill)]
        needs += [list(rng.choice(tested, 2, replace=False)) for _ in range(two_skill_questions)]
        items = [f"Q{quiz + 1}.{number}" for number in range(1, len(needs) + 1)]
        held = np.stack([mastered[:, need].mean(axis=1) ** 2 for need in needs], axis=1)
        without, with_skill = rng.normal([[-1.1], [1.6]], 0.5, (2, len(needs))) + shifts[quiz]
        right = rng.random(held.shape) < expit(without + held * (with_skill - without))
        sheet = {
            "student": ids[present].repeat(len(items)),
            "assessment": title,
            "date": f"{FIRST_QUIZ + pd.Timedelta(weeks=quiz):%Y-%m-%d}",
            "item": np.tile(items, present.sum()),
            "score": right[present].ravel() * 1,
        }
        answers.append(pd.DataFrame(sheet))
        for item, need, *logits in zip(items, needs, without, with_skill, strict=True):
            questions += [(item, names[skill], *logits) for skill in need]
            others = [skill for skill in tested if skill not in need]
            filed = [rng.choice(others)] if others and rng.random() < wrong_tags else need
            tags += [(item, names[skill]) for skill in filed]
        for skill in tested:
            states = {
                "skill": names[skill],
                "mastered": mastered[:, skill] * 1,
                "share": share[skill],
            }
            truth.append(pd.DataFrame({"student": ids, "assessment": title} | states))

    roster = {
        "student": ids,
        "name": invented_names(students),
        "class": [f"Class {1 + seat // CLASS_SIZE}" for seat in range(students)],
    }
    return Simulation(
        answers=pd.concat(answers, ignore_index=True),
        skill_map=pd.DataFrame(tags, columns=["item", "skill"]),
        roster=pd.DataFrame(roster),
        truth=pd.concat(truth, ignore_index=True),
        questions=pd.DataFrame(questions, columns=["item", "skill", "without", "with"]),
    )


@cache
def sample_class() -> Simulation:
    """The dashboard's sample: 28 invented students, four fraction skills, six quizzes."""
    simulation = simulate_classroom(28, 4, 6, gain=(0.1, 0.7))
    tables = np.resize(["Window tables", "Door tables"], len(simulation.roster))
    return replace(simulation, roster=simulation.roster.assign(group=tables))


def _schedule(skills: int, quizzes: int, width: int) -> NDArray[np.int64]:
    """`[quiz, width]` skills of a spiral course: each returns a few times, then gives way."""
    if width == skills:
        return np.tile(np.arange(skills), (quizzes, 1))
    visit, skill = np.divmod(np.arange(quizzes * width), skills)
    return np.sort(skill[np.argsort(skill + visit * (width + 0.5))].reshape(quizzes, width))


def _progress(schedule: NDArray[np.int64], skill: int, quiz: int) -> float:
    """0 at the skill's first quiz, 1 at its last."""
    visits = np.flatnonzero((schedule == skill).any(axis=1))
    return float((quiz - visits[0]) / max(np.ptp(visits), 1)) if len(visits) else 0.0
