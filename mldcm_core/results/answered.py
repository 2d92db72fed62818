"""The answers that a fit's draws of mastery speak for, as arrays, with the model's view of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.repeats import earlier_answers
from mldcm_core.data.scoring import part_marks
from mldcm_core.results.curves import logistic
from mldcm_core.results.fit import Fit
from mldcm_core.results.records import positions


@dataclass(frozen=True, eq=False)
class Answered:
    questions: pd.Index
    question: NDArray[np.intp]
    row: NDArray[np.intp]
    assessment: NDArray[np.intp]
    correct: NDArray[np.intp]
    outcome: NDArray[np.intp]
    shift: NDArray[np.float64]
    """These six have one entry per answer. `row` is the student's, in the roster. `shift` is what
    their earlier answer to the question adds to its log-odds, in a model that allows for that."""
    tagged: NDArray[np.bool_]
    """`[question, skill]`"""
    p_right: NDArray[np.float64]
    width: NDArray[np.float64]
    """`[question, pattern]`: the chance of a right answer, and the width of its 90% interval."""
    p_outcome: NDArray[np.float64]
    """`[question, outcome, pattern]`: of full marks, each part mark that counts, and no marks."""


def answered(fit: Fit) -> Answered:
    classroom = fit.classroom
    answers = classroom.answers[classroom.answers["correct"].notna()]
    question, questions = pd.factorize(answers["question"])
    row = positions(answers["student"], classroom.roster["student"])
    assessment = positions(answers["assessment"], classroom.assessments.index)
    # The fit keeps draws for a student's first sitting of each assessment only.
    kept = answers["time"] == answers["time"].groupby([row, assessment]).transform("min")
    correct = answers["correct"].to_numpy().astype(np.intp)

    tags = classroom.tags[classroom.tags["question"].isin(questions)]
    tagged = np.zeros((len(questions), len(classroom.skills)), dtype=bool)
    tagged[positions(tags["question"], questions), positions(tags["skill"], classroom.skills)] = 1
    chances = fit.chances[fit.chances["question"].isin(questions)]
    p_right, width = np.zeros((2, len(questions), chances["pattern"].max() + 1))
    cells = positions(chances["question"], questions), chances["pattern"]
    p_right[cells], width[cells] = chances["p_right"], chances["high"] - chances["low"]
    marks = chances.filter(like="p_mark").to_numpy()
    p_outcome = np.zeros((len(questions), marks.shape[1] + 2, p_right.shape[1]))
    p_outcome[cells[0], :-1, cells[1]] = np.column_stack([chances["p_right"], marks])
    p_outcome[:, -1] = 1 - p_outcome.sum(axis=1)
    mark = part_marks(answers) * bool(marks.shape[1])
    outcome = np.where((correct == 0) & (mark == 0), p_outcome.shape[1] - 1, mark)
    return Answered(
        questions,
        question[kept],
        row[kept],
        assessment[kept],
        correct[kept],
        outcome[kept],
        _shifts(fit, answers)[kept],
        tagged,
        p_right,
        width,
        p_outcome,
    )


def shifted(chance: NDArray, shift: NDArray) -> NDArray:
    """With `shift` added to its log-odds."""
    moved = chance * logistic(shift)
    return moved / (moved + (1 - chance) * logistic(-shift))


def _shifts(fit: Fit, answers: pd.DataFrame) -> NDArray[np.float64]:
    means = fit.parameters.set_index("name")["mean"]
    if "after_wrong" not in means:
        return np.zeros(len(answers))
    return np.array([0, means["after_wrong"], means["after_right"]])[earlier_answers(answers)]


def nearest_occasions(fit: Fit) -> NDArray[np.intp]:
    """`[assessment, skill]`: a row of `fit.occasions`, the assessment's own if it has one."""
    usual, occasions = fit.classroom.assessments, fit.occasions
    at = positions(occasions["assessment"], usual.index)
    distance = np.abs(usual.to_numpy()[:, None] - usual.to_numpy()[at])
    distance[at, np.arange(len(at))] = -1
    of_skill = occasions["skill"].to_numpy() == np.array(fit.classroom.skills, object)[:, None]
    return np.where(of_skill, distance[:, None], np.inf).argmin(axis=-1)
