"""Fits worked out exactly from known question chances, so that tests know the right answers."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from mldcm_core.data.build import build_classroom
from mldcm_core.data.timeline import Timeline
from mldcm_core.results.curves import Curves
from mldcm_core.results.fit import Diagnostics, Fit

PRIOR, WITHOUT, WITH = 0.4, 0.2, 0.85
DRAWS = 2000
AWKWARD_NAMES = ["=1+1", "<b>x</b>", "![a](b)", "Muñoz", "@SUM(A1)", "http://a.example :smile: $x$"]


def known_fit(classroom, converged=True):
    """Every question has one skill, and every sitting starts from the same prior."""
    rng = np.random.default_rng(0)
    skills, students = classroom.skills, pd.Index(classroom.roster["student"])
    answers = classroom.answers.merge(classroom.tags, on="question")
    sittings = answers.groupby(["student", "time", "assessment", "skill"], as_index=False).agg(
        attempt=("attempt", "min"), n_correct=("correct", "sum"), n_questions=("correct", "count")
    )
    right, wrong = sittings["n_correct"], sittings["n_questions"] - sittings["n_correct"]
    evidence = right * np.log(WITH / WITHOUT) + wrong * np.log((1 - WITH) / (1 - WITHOUT))
    sittings = sittings.astype({"n_correct": int}).assign(
        p_mastery=expit(logit(PRIOR) + evidence), p_before=PRIOR, p_curve=0.45
    )
    answered = sittings[sittings["n_questions"] > 0]
    occasions = answered[["skill", "assessment"]].drop_duplicates()
    occasions = occasions.assign(time=occasions["assessment"].map(classroom.assessments))
    occasions = occasions.sort_values(["skill", "time"], ignore_index=True)
    chances = answered.pivot_table("p_mastery", ["skill", "assessment"], "student", "last")
    chances = chances.reindex(pd.MultiIndex.from_frame(occasions[["skill", "assessment"]]))
    chances = chances.reindex(columns=students).fillna(PRIOR).to_numpy()
    shape = (len(skills), len(students), 64)
    times = occasions.groupby("skill")["time"].mean().reindex(skills).fillna(0)
    questions = classroom.tags["question"].repeat(2).to_numpy()
    p_right = np.resize([WITHOUT, WITH], len(questions))
    return Fit(
        classroom=classroom,
        sittings=sittings,
        p_correct=np.full(len(classroom.answers), 0.5, dtype=np.float32),
        occasions=occasions,
        mastery_bits=np.packbits(rng.random((*chances.shape, DRAWS)) < chances[..., None], axis=-1),
        curves=Curves(
            np.stack([rng.normal(0, 1, shape), rng.normal(1, 0.2, shape)]).astype(np.float16),
            np.zeros((0, *shape[:2]), np.float32),
            Timeline.calendar(times.to_numpy(), np.full(len(skills), 30.0)),
            np.zeros(len(students)),
        ),
        chances=pd.DataFrame(
            {"question": questions, "pattern": np.resize([0, 1], len(questions))}
            | {"p_right": p_right, "low": p_right - 0.05, "high": p_right + 0.05}
        ),
        parameters=pd.DataFrame(
            [(f"gamma0[{skill}]", 0.0, 1.0, -1.6, 1.6, 1.0, 500.0) for skill in skills],
            columns=["name", "mean", "sd", "low", "high", "r_hat", "ess_bulk"],
        ),
        correlations=pd.DataFrame(columns=["a", "b", "mean", "low", "high"]),
        diagnostics=Diagnostics(converged, 1.01, 500.0, 800.0, 0.01, 0, DRAWS, 1.0, 0),
    )


def fit_of(sheets, roster=None, converged=True):
    """From `(student, assessment, date, skill, marks)` rows, with marks such as "110-"."""
    rows = [
        (student, assessment, when, f"{assessment} {skill} {n}", skill, mark.strip("-"))
        for student, assessment, when, skill, marks in sheets
        for n, mark in enumerate(marks)
    ]
    when = "date" if isinstance(sheets[0][2], str) else "time"
    table = pd.DataFrame(rows, columns=["student", "assessment", when, "item", "skill", "score"])
    tags = table[["item", "skill"]].drop_duplicates()
    return known_fit(build_classroom(table.drop(columns="skill"), tags, roster), converged)


def small_fit(converged=True):
    """Ana learns to add, Ben forgets, Cy misses the second quiz and Di never answers."""
    sheets = [
        ("ana", "Q1", "2026-09-01", "Add", "0000"),
        ("ben", "Q1", "2026-09-01", "Add", "1111"),
        ("cy", "Q1", "2026-09-01", "Add", "1110"),
        ("ana", "Q2", "2026-10-31", "Add", "1111"),
        ("ben", "Q2", "2026-10-31", "Add", "1000"),
        ("cy", "Q2", "2026-10-31", "Add", "----"),
        ("ana", "Q2", "2026-10-31", "Halve", "10"),
        ("ben", "Q2", "2026-10-31", "Halve", "00"),
    ]
    roster = {
        "student": ["ana", "ben", "cy", "di"],
        "name": ["Ana", "Ben", "Cy", "Di"],
        "class": ["7A", "7B", "7A", "7B"],
    }
    return fit_of(sheets, pd.DataFrame(roster), converged)


def awkward_fit(converged=True):
    """Each awkward name is a student, a class, a skill and an assessment."""
    sheets = [
        (student, assessment, f"2026-09-{day:02}", skill, "1100"[(s + day + k) % 3 :][:2])
        for s, student in enumerate(AWKWARD_NAMES)
        for day, assessment in enumerate(AWKWARD_NAMES, 1)
        for k, skill in enumerate(AWKWARD_NAMES)
    ]
    roster = pd.DataFrame(dict.fromkeys(["student", "name", "class"], AWKWARD_NAMES))
    return fit_of(sheets, roster, converged)


def drawn_marks(students, seed=0):
    """`[student, quiz, skill, question]`, drawn from the very model that `known_fit` assumes."""
    rng = np.random.default_rng(seed)
    mastered = rng.random((students, 2, 2, 1)) < PRIOR
    return np.where(rng.random((students, 2, 2, 4)) < np.where(mastered, WITH, WITHOUT), "1", "0")


def fit_of_marks(marks, skills=("Add", "Halve")):
    return fit_of(
        [
            (f"s{student}", f"Q{quiz + 1}", quiz, skills[k], "".join(marks[student, quiz, k]))
            for student, quiz, k in np.ndindex(marks.shape[:3])
        ]
    )


def with_part_marks(fit):
    """Every wrong answer earned two points of three."""
    answers = fit.classroom.answers
    answers = answers.assign(max_score=3.0, score=answers["score"].map({0: 2.0, 1: 3.0}))
    return replace(fit, classroom=replace(fit.classroom, answers=answers))
