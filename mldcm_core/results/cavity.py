"""What is known of a student's skills apart from one answer.

A question is checked against these chances. Against `p_mastery`, which its own answers helped to
form, every question would look sound, and would seem to follow every related skill as well.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.answered import answered, nearest_occasions, shifted
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit

MOST_ANSWERS, ANSWERS_A_QUESTION = 50_000, 1_000
"""A large class is thinned by whole students, while questions keep this many answers on average."""
MOST_DRAWS = 1024
NEARLY = 1e-4


@dataclass(frozen=True, eq=False)
class Evidence:
    """One entry per answer."""

    questions: pd.Index
    question: NDArray[np.intp]
    assessment: NDArray[np.intp]
    correct: NDArray[np.intp]
    outcome: NDArray[np.intp]
    """0 for full marks, then each part mark that counts from the highest, and last no marks."""
    own: NDArray[np.float64]
    """From 0 for a student who surely lacks the question's skills to 1 for one who has them all."""
    skills: NDArray[np.float64]
    """`[answer, skill]`: the chance of each skill, at the nearest assessment that tested it."""
    tagged: NDArray[np.bool_]
    """`[question, skill]`"""


@per_fit
def evidence(fit: Fit) -> Evidence:
    classroom, seen = fit.classroom, answered(fit)
    questions, tagged, p_right = seen.questions, seen.tagged, seen.p_right
    stride = max(1, len(seen.row) // max(MOST_ANSWERS, ANSWERS_A_QUESTION * len(questions)))
    kept = seen.row % stride == 0
    question, row, shift = seen.question[kept], seen.row[kept], seen.shift[kept]
    assessment, correct, outcome = seen.assessment[kept], seen.correct[kept], seen.outcome[kept]

    words = min(fit.mastery_bits.shape[-1], MOST_DRAWS // 8) // 8
    bits = np.ascontiguousarray(fit.mastery_bits[..., : 8 * words]).view(np.uint64)
    nearest, sizes = nearest_occasions(fit), tagged.sum(axis=1)[question]
    own, skills = np.empty(len(row)), np.empty((len(row), len(classroom.skills)))
    for some in pd.DataFrame({"a": assessment, "s": sizes}).groupby(["a", "s"]).indices.values():
        draws = bits[nearest[assessment[some]], row[some, None]]
        asked = question[some]
        at_least = shifted(seen.p_outcome[asked].cumsum(axis=1), shift[some, None, None])
        p_given = np.diff(at_least, axis=1, prepend=0)[np.arange(len(some)), outcome[some]]
        own[some], skills[some] = without_own_answer(draws, tagged[asked], p_right[asked], p_given)
    untested = ~np.isin(classroom.skills, fit.occasions["skill"].unique())
    skills[:, untested] = own[:, None]
    return Evidence(questions, question, assessment, correct, outcome, own, skills, tagged)


def without_own_answer(
    draws: NDArray[np.uint64],
    tagged: NDArray[np.bool_],
    p_right: NDArray,
    p_given: NDArray,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`Evidence.own` and `Evidence.skills`, for answers to questions with equally many skills.

    `draws` is `[answer, skill, packed draws]`. Weighting each draw by one over `p_given`, the
    answer's likelihood, takes that answer back out, exactly so given the question's chances.
    """
    own_draws = draws[tagged].reshape(len(draws), -1, draws.shape[-1])
    size = own_draws.shape[1]
    p_right = p_right[:, : 2**size].clip(NEARLY, 1 - NEARLY)
    weights = 1 / p_given[:, : 2**size].clip(NEARLY, 1 - NEARLY)
    patterns, skills = np.empty(weights.shape), np.zeros(tagged.shape)
    has = (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)
    for pattern, held in enumerate(has):
        matching = np.bitwise_and.reduce(np.where(held[:, None], own_draws, ~own_draws), axis=1)
        patterns[:, pattern] = weights[:, pattern] * np.bitwise_count(matching).sum(axis=-1)
        skills += weights[:, [pattern]] * np.bitwise_count(draws & matching[:, None]).sum(axis=-1)
    total = patterns.sum(axis=-1)
    gain = p_right - p_right[:, :1] + NEARLY * has.mean(axis=1)
    return (patterns * gain).sum(axis=-1) / gain[:, -1] / total, skills / total[:, None]
