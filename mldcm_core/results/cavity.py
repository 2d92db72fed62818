"""What is known of a student's skills apart from one answer.

A question is checked against these chances. Against `p_mastery`, which its own answers helped to
form, every question would look sound, and would seem to follow every related skill as well.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.fit import Fit
from mldcm_core.results.records import positions

MOST_ANSWERS, ANSWERS_A_QUESTION = 50_000, 1_000
"""A large class is thinned by whole students, while questions keep this many answers on average."""
MOST_DRAWS = 1024
NEARLY = 1e-4


@dataclass(frozen=True, eq=False)
class Evidence:
    """One entry per answer."""

    questions: pd.Index
    question: NDArray[np.intp]
    correct: NDArray[np.intp]
    own: NDArray[np.float64]
    """From 0 for a student who surely lacks the question's skills to 1 for one who has them all."""
    skills: NDArray[np.float64]
    """`[answer, skill]`: the chance of each skill, at the nearest assessment that tested it."""
    tagged: NDArray[np.bool_]
    """`[question, skill]`"""


def evidence(fit: Fit) -> Evidence:
    classroom = fit.classroom
    answers = classroom.answers[classroom.answers["correct"].notna()]
    question, questions = pd.factorize(answers["question"])
    row = positions(answers["student"], classroom.roster["student"])
    assessment = positions(answers["assessment"], classroom.assessments.index)
    stride = max(1, len(answers) // max(MOST_ANSWERS, ANSWERS_A_QUESTION * len(questions)))
    # The fit keeps draws for a student's last sitting of each assessment only.
    last = answers["time"].groupby([row, assessment]).transform("max")
    kept = (row % stride == 0) & (answers["time"] == last).to_numpy()
    question, row, assessment = question[kept], row[kept], assessment[kept]
    correct = answers["correct"].to_numpy()[kept].astype(np.intp)

    tags = classroom.tags[classroom.tags["question"].isin(questions)]
    tagged = np.zeros((len(questions), len(classroom.skills)), dtype=bool)
    tagged[positions(tags["question"], questions), positions(tags["skill"], classroom.skills)] = 1
    chances = fit.chances[fit.chances["question"].isin(questions)]
    p_right = np.zeros((len(questions), chances["pattern"].max() + 1))
    p_right[positions(chances["question"], questions), chances["pattern"]] = chances["p_right"]

    words = min(fit.mastery_bits.shape[-1], MOST_DRAWS // 8) // 8
    bits = np.ascontiguousarray(fit.mastery_bits[..., : 8 * words]).view(np.uint64)
    nearest, sizes = _nearest_occasions(fit), tagged.sum(axis=1)[question]
    own, skills = np.empty(len(row)), np.empty((len(row), len(classroom.skills)))
    for some in pd.DataFrame({"a": assessment, "s": sizes}).groupby(["a", "s"]).indices.values():
        draws = bits[nearest[assessment[some]], row[some, None]]
        own[some], skills[some] = without_own_answer(
            draws, tagged[question[some]], p_right[question[some]], correct[some]
        )
    untested = ~np.isin(classroom.skills, fit.occasions["skill"].unique())
    skills[:, untested] = own[:, None]
    return Evidence(questions, question, correct, own, skills, tagged)


def without_own_answer(
    draws: NDArray[np.uint64],
    tagged: NDArray[np.bool_],
    p_right: NDArray,
    correct: NDArray[np.intp],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`Evidence.own` and `Evidence.skills`, for answers to questions with equally many skills.

    `draws` is `[answer, skill, packed draws]`. Weighting each draw by one over the likelihood of
    the answer takes that answer back out, exactly so given the question's chances.
    """
    own_draws = draws[tagged].reshape(len(draws), -1, draws.shape[-1])
    size = own_draws.shape[1]
    p_right = p_right[:, : 2**size].clip(NEARLY, 1 - NEARLY)
    weights = 1 / np.where(correct[:, None], p_right, 1 - p_right)
    patterns, skills = np.empty(weights.shape), np.zeros(tagged.shape)
    has = (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)
    for pattern, held in enumerate(has):
        matching = np.bitwise_and.reduce(np.where(held[:, None], own_draws, ~own_draws), axis=1)
        patterns[:, pattern] = weights[:, pattern] * np.bitwise_count(matching).sum(axis=-1)
        skills += weights[:, [pattern]] * np.bitwise_count(draws & matching[:, None]).sum(axis=-1)
    total = patterns.sum(axis=-1)
    gain = p_right - p_right[:, :1] + NEARLY * has.mean(axis=1)
    return (patterns * gain).sum(axis=-1) / gain[:, -1] / total, skills / total[:, None]


def _nearest_occasions(fit: Fit) -> NDArray[np.intp]:
    """`[assessment, skill]`: a row of `fit.occasions`, the assessment's own if it has one."""
    usual, occasions = fit.classroom.assessments, fit.occasions
    at = positions(occasions["assessment"], usual.index)
    distance = np.abs(usual.to_numpy()[:, None] - usual.to_numpy()[at])
    distance[at, np.arange(len(at))] = -1
    of_skill = occasions["skill"].to_numpy() == np.array(fit.classroom.skills, object)[:, None]
    return np.where(of_skill, distance[:, None], np.inf).argmin(axis=-1)
