"""What is known of a student's skills apart from one answer.

A question is checked against these chances: against `p_mastery`, which its own answers helped to
form, every question would look sound.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.fit import Fit
from mldcm_core.results.records import ever_tested, positions, records, spans

MOST_ANSWERS, ANSWERS_A_QUESTION = 50_000, 1_000
"""A large class is thinned by whole students, while questions keep this many answers on average."""
NEARLY = 1e-4
SWEEPS = 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """One entry per counted answer."""

    questions: pd.Index
    question: NDArray[np.intp]
    correct: NDArray[np.intp]
    own: NDArray[np.float64]
    """From 0 for a student who surely lacks the question's skills to 1 for one who has them all."""
    mastery: NDArray[np.float32]
    """`[answer, skill]`: the chance of every skill on that day; NaN if the student never met it."""
    tagged: NDArray[np.bool_]
    """`[question, skill]`"""


def evidence(fit: Fit) -> Evidence:
    classroom = fit.classroom
    answers = classroom.answers[classroom.answers["correct"].notna()]
    row = positions(answers["student"], classroom.roster["student"])
    question, questions = pd.factorize(answers["question"])
    stride = max(1, len(answers) // max(MOST_ANSWERS, ANSWERS_A_QUESTION * len(questions)))
    kept = row % stride == 0
    answers, row, question = answers[kept], row[kept], question[kept]

    tags = classroom.tags[classroom.tags["question"].isin(questions)]
    tagged = np.zeros((len(questions), len(classroom.skills)), dtype=bool)
    tagged[positions(tags["question"], questions), positions(tags["skill"], classroom.skills)] = (
        True
    )
    chances = fit.chances[fit.chances["question"].isin(questions)]
    p_right = np.zeros((len(questions), chances["pattern"].max() + 1))
    p_right[positions(chances["question"], questions), chances["pattern"]] = chances["p_right"]

    mastery = _mastery_on_the_day(fit, answers, row)
    correct = answers["correct"].to_numpy().astype(np.intp)
    own = np.empty(len(answers))
    sizes = tagged.sum(axis=1)[question]
    for size in np.unique(sizes):
        some = sizes == size
        own[some] = without_own_answer(
            mastery[some][tagged[question[some]]].reshape(-1, size),
            p_right[question[some], : 2**size],
            correct[some],
        )
    return Evidence(questions, question, correct, own, mastery, tagged)


def without_own_answer(
    mastery: NDArray, p_right: NDArray, correct: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Divide each answer's likelihood ratio back out of `mastery`, `[answer, its skills]`.

    That is exact for one skill, given the question's chances. With several, each skill's ratio
    averages over the others, taken as independent.
    """
    size = mastery.shape[1]
    has = (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)
    p_right = p_right.clip(NEARLY, 1 - NEARLY)
    likelihood = np.where(correct[:, None], p_right, 1 - p_right)
    after = before = mastery.astype(float).clip(NEARLY, 1 - NEARLY)

    def patterns(chance: NDArray) -> NDArray:
        return np.where(has, chance[:, None], 1 - chance[:, None]).prod(axis=-1)

    for _ in range(SWEEPS if size > 1 else 1):
        joint = patterns(before) * likelihood
        ratio = (joint @ has / before) / (joint @ ~has / (1 - before))
        before = after / (after + (1 - after) * ratio)
    gain = p_right - p_right[:, :1] + NEARLY * has.mean(axis=1)
    return (patterns(before) * gain).sum(axis=-1) / gain[:, -1]


def _mastery_on_the_day(fit: Fit, answers: pd.DataFrame, row: NDArray[np.intp]) -> NDArray:
    """`p_mastery` for the skills that the sitting tested, and the student's curve for the rest."""
    order = fit.classroom.assessments.index
    keys = [row, positions(answers["assessment"], order), answers["time"].to_numpy()]
    sitting = pd.DataFrame(dict(enumerate(keys))).groupby([0, 1, 2]).ngroup().to_numpy()
    first = np.unique(sitting, return_index=True)[1]
    rows, _, times = distinct = [key[first] for key in keys]

    table = records(fit)
    at = pd.MultiIndex.from_arrays(distinct).get_indexer(
        pd.MultiIndex.from_arrays(
            [table["row"], positions(table["assessment"], order), table["time"]]
        )
    )
    table = table[at >= 0]
    mastery = np.full((len(first), len(fit.classroom.skills)), np.nan, dtype=np.float32)
    mastery[at[at >= 0], table["k"]] = table["p_mastery"]
    for span in spans(fit).itertuples():
        untested = np.isnan(mastery[:, span.k]) & ever_tested(fit)[rows, span.k]
        # A curve is not read outside the time for which there are answers.
        points = rows[untested] + 1j * times[untested].clip(span.start, span.end)
        points, back = np.unique(points, return_inverse=True)
        draws = fit.curves.draws(span.k, points.real.astype(int), points.imag)
        mastery[untested, span.k] = draws.mean(axis=-1)[back]
    return mastery[sitting]
