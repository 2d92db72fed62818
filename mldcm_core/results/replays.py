"""Replay each assessment as the model says it could have gone: its posterior predictive draws.

A replay takes one joint draw of every student's mastery, and answers the same questions afresh.
The fit keeps only a mean and an interval for each question's chances, so these are drawn from a
matching beta distribution, apart from the mastery.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.answered import Answered, answered, nearest_occasions, shifted
from mldcm_core.results.checks import CannotCheck
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.questions import askings
from mldcm_core.results.selection import reading_order

REPLAYS = 200
MOST_ANSWERS, STUDENTS_KEPT, MOST_QUESTIONS = 40_000, 150, 120
"""A large class is thinned at random towards this many answers, but to no fewer students an
assessment than this. Of a very long assessment, the questions answered most are kept."""
SDS_IN_INTERVAL = 3.29


@dataclass(frozen=True, eq=False)
class Sheet:
    """One assessment. A cell that has no answer is never right, in truth or in a replay."""

    assessment: str
    items: NDArray[np.object_]
    thinned: bool
    asked: NDArray[np.bool_]
    right: NDArray[np.bool_]
    """`[student, question]`"""
    pattern: NDArray[np.uint8]
    replayed: NDArray[np.bool_]
    """`[replay, student, question]`: which of the question's skills are held, and the answer."""


def sheets_of(fit: Fit, students: int) -> list[Sheet]:
    """The assessments that at least this many sat."""
    if found := [sheet for sheet in _sheets(fit) if len(sheet.asked) >= students]:
        return found
    raise CannotCheck(f"This check needs an assessment that at least {students} students sat.")


@per_fit
def _sheets(fit: Fit) -> list[Sheet]:
    seen, nearest, rng = answered(fit), nearest_occasions(fit), np.random.default_rng(0)
    items = askings(fit).set_index(["assessment", "question"])["item"].sort_index()
    most_students = max(STUDENTS_KEPT, MOST_ANSWERS // len(items))
    packed = fit.mastery_bits.shape[-1]
    # The draws are packed eight to a byte; these bytes are spread over all the chains.
    words = np.linspace(0, packed - 1, min(packed, REPLAYS // 8)).astype(int)
    sheets = []
    for at, some in pd.Series(seen.row).groupby(seen.assessment).indices.items():
        sitters = np.unique(seen.row[some])
        chosen = rng.permutation(sitters)[:most_students]
        mine = some[np.isin(seen.row[some], chosen)]
        counts = pd.Series(seen.question[mine]).value_counts()
        mine = mine[np.isin(seen.question[mine], counts.index[:MOST_QUESTIONS])]
        rows, student = np.unique(seen.row[mine], return_inverse=True)
        name = fit.classroom.assessments.index[at]
        kept = np.unique(seen.question[mine])
        names = pd.Series(items[name][seen.questions[kept]].to_numpy(), kept)
        names = names.sort_values(key=lambda text: text.map(reading_order), kind="stable")
        questions, question = names.index.to_numpy(), names.index.get_indexer(seen.question[mine])
        asked, right = np.zeros((2, len(rows), len(questions)), bool)
        asked[student, question], right[student, question] = True, seen.correct[mine]

        tagged = seen.tagged[questions]
        tested = tagged.any(axis=0)
        bits = fit.mastery_bits[np.ix_(nearest[at, tested], rows, words)]
        pattern = _patterns(np.unpackbits(bits, axis=-1), tagged[:, tested])
        chances = _drawn_chances(seen, questions, len(pattern), rng)
        chance = np.take_along_axis(chances, pattern, axis=1)
        if seen.shift[mine].any():
            shift = np.zeros(asked.shape, np.float32)
            shift[student, question] = seen.shift[mine]
            chance = shifted(chance, shift)
        replayed = (rng.random(chance.shape, np.float32) < chance) & asked
        thinned = len(mine) < len(some)
        sheets.append(Sheet(name, names.to_numpy(), thinned, asked, right, pattern, replayed))
    return sheets


def _patterns(mastered: NDArray[np.uint8], tagged: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """`[replay, student, question]`, from `[skill, student, replay]` and `[question, skill]`."""
    place_values = tagged << np.maximum(tagged.cumsum(axis=1) - 1, 0)
    return (mastered.T.astype(np.float32) @ place_values.T.astype(np.float32)).astype(np.uint8)


def _drawn_chances(
    seen: Answered, questions: NDArray[np.intp], replays: int, rng: np.random.Generator
) -> NDArray[np.float32]:
    """`[replay, pattern, question]`"""
    mean = seen.p_right[questions].T.clip(1e-4, 1 - 1e-4)
    sd = (seen.width[questions].T / SDS_IN_INTERVAL).clip(min=1e-4)
    weight = (mean * (1 - mean) / sd**2 - 1).clip(min=1)
    return rng.beta(mean * weight, (1 - mean) * weight, (replays, *mean.shape)).astype(np.float32)
