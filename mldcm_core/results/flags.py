"""Questions whose answers do not behave as their key and their skill tags say they should.

The model cannot show these faults itself: it never lets a skill lower the chance of a right
answer, nor looks at a skill that a question is not tagged with. So each question is refitted alone
and freely, on a grid of chances without and with the skill, and four accounts of it are compared.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cavity import Evidence, evidence
from mldcm_core.results.fit import Fit

WRONG_KEY, WRONG_TAG, TELLS_NOTHING = "wrong key", "wrong tag", "tells nothing"
PRIOR_SOUND, PRIOR_FAULT = 0.91, 0.03
FLAG_FROM = 0.6
"""The chance of some fault at which a question is flagged."""
FLAT = 0.2
"""A question tells next to nothing when the skill adds less to the chance of a right answer."""
REVERSED = -0.05
"""And it looks wrongly keyed when the skill takes more than this away."""
LEAST_GAIN = 0.01
"""The log-likelihood per answer by which another skill must win; in a large class, any would do."""

LEVELS = np.linspace(0, 1, 21)
LOGITS = np.linspace(-4.5, 4.5, 37)
LOGIT_WITHOUT, LOGIT_WITH = (axis.ravel() for axis in np.meshgrid(LOGITS, LOGITS))
WITHOUT, WITH = 1 / (1 + np.exp(-LOGIT_WITHOUT)), 1 / (1 + np.exp(-LOGIT_WITH))


def question_flags(fit: Fit) -> pd.DataFrame:
    """By question: `flag` and `better_skill` (empty for most), `p_fault`, and the free refit's
    chances of a right answer, `free_without` and `free_with`."""
    seen = evidence(fit)
    count, passed = len(seen.questions), _passed(seen)
    right = WITHOUT + LEVELS[:, None] * (WITH - WITHOUT)
    log_chances = np.log(np.concatenate([1 - right, right]))

    def likelihood(chance: NDArray, success: NDArray = passed) -> tuple[NDArray, NDArray]:
        """`[question, grid]` relative to its peak, and the log of that peak."""
        level = np.rint(chance * (len(LEVELS) - 1)).astype(np.intp)
        cell = (seen.question * 2 + success) * len(LEVELS) + level
        counts = np.bincount(cell, minlength=count * len(log_chances)).reshape(count, -1)
        logs = counts @ log_chances
        peak = logs.max(axis=1)
        return np.exp((logs - peak[:, None]).clip(min=-600)), peak

    priors = _priors()
    own, own_peak = likelihood(seen.own)
    sound, key, flat = np.log(own @ priors.T).T + own_peak
    answers = np.bincount(seen.question, minlength=count)
    others = np.full(seen.tagged.shape, -np.inf)
    for k, chance in enumerate(seen.skills.T):
        other, peak = likelihood(chance)
        rival = ~seen.tagged[:, k] & (peak - own_peak > LEAST_GAIN * answers)
        others[rival, k] = (np.log(other @ priors[0]) + peak)[rival]
    rivals = np.maximum((~seen.tagged).sum(axis=1), 1)
    tag = np.logaddexp.reduce(others, axis=1) - np.log(rivals)

    passing_without, passing_with = _free_chances(own)
    without, with_skill = _free_chances(likelihood(seen.own, seen.correct)[0])
    any_fault = np.logaddexp.reduce([key, tag, flat]) + np.log(PRIOR_FAULT)
    p_fault = np.exp(any_fault - np.logaddexp(any_fault, sound + np.log(PRIOR_SOUND)))
    reversed_ = (key > flat) & (passing_with - passing_without < REVERSED)
    flag = np.select(
        [p_fault < FLAG_FROM, tag > np.maximum(key, flat), reversed_],
        ["", WRONG_TAG, WRONG_KEY],
        TELLS_NOTHING,
    )
    better = np.array(fit.classroom.skills)[others.argmax(axis=1)]
    return pd.DataFrame(
        {
            "flag": flag,
            "better_skill": np.where(flag == WRONG_TAG, better, ""),
            "p_fault": p_fault,
            "free_without": without,
            "free_with": with_skill,
        },
        index=seen.questions,
    )


def _passed(seen: Evidence) -> NDArray[np.bool_]:
    """Whether each answer reached the mark that splits its question's answers most evenly.

    Without part marks that is being right. With them, a sound question may be one on which hardly
    anybody earns full marks.
    """
    counts = np.zeros((len(seen.questions), max(seen.outcome.max(), 1) + 1))
    np.add.at(counts, (seen.question, seen.outcome), 1)
    reached = counts.cumsum(axis=1)
    mark = np.abs(2 * reached[:, :-1] - reached[:, -1:]).argmin(axis=1)
    return seen.outcome <= mark[seen.question]


def _free_chances(likelihood: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By question, without and with the skill, when any pair of chances is as likely as another."""
    free = likelihood * WITHOUT * (1 - WITHOUT) * WITH * (1 - WITH)
    return free @ WITHOUT / free.sum(axis=1), free @ WITH / free.sum(axis=1)


def _priors() -> NDArray[np.float64]:
    """`[account, grid]` for a sound question, a wrong key and a question that tells nothing."""

    def bell(logit: NDArray, centre: float, spread: float) -> NDArray:
        return np.exp(-0.5 * ((logit - centre) / spread) ** 2)

    gap = WITH - WITHOUT
    priors = np.stack(
        [
            bell(LOGIT_WITHOUT, -1.1, 1.0) * bell(LOGIT_WITH, 1.6, 1.0) * (gap >= FLAT),
            # Under a wrong key, those who know the skill are the least likely to be marked right.
            bell(LOGIT_WITHOUT, -0.5, 1.2) * bell(LOGIT_WITH, -2.2, 1.0) * (gap < 0),
            bell(LOGIT_WITHOUT, 1.0, 1.8) * WITH * (1 - WITH) * (gap >= REVERSED) * (gap < FLAT),
        ]
    )
    return priors / priors.sum(axis=1, keepdims=True)
