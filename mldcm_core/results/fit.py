"""The immutable outcome of fitting or scoring a class. Every table, chart and file reads this."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.results.curves import Curves


@dataclass(frozen=True)
class Diagnostics:
    """How the sampling went."""

    converged: bool
    max_r_hat: float
    min_ess_bulk: float
    min_ess_growth: float | None
    """None when no skill was tested twice."""
    max_mc_error: float
    divergences: int
    draws: int
    """Kept draws, over all chains."""
    seconds: float
    seed: int
    method: str = "full"
    """"full", "sample" (calibrated on a sample, then everyone scored) or "scored"."""
    warnings: tuple[str, ...] = ()
    """Plain sentences, among them each convergence rule that was missed."""
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Fit:
    """Student axes follow `classroom.roster`, and skill axes `classroom.skills`.

    Draws and curves mean nothing for a student who has no row of answers.
    """

    classroom: Classroom

    sittings: pd.DataFrame
    """One row per sitting and skill that it tested, sorted by student, time and skill:
    `student, assessment, attempt, time, skill, n_correct, n_questions`, and the chances
    `p_mastery` (given all the data), `p_before` (given all but this sitting's answers) and
    `p_curve`. `n_questions` is 0 where every score was empty: such a row gets no label."""

    p_correct: NDArray[np.float32]
    """The chance of a right answer for each row of `classroom.answers`."""

    occasions: pd.DataFrame
    """One `skill, assessment, time` row for each assessment with an answer on the skill, sorted
    by skill and time."""

    mastery_bits: NDArray[np.uint8]
    """Joint draws of mastery, `[occasion, student, draw / 8]`, packed along the last axis. They
    come from the student's first sitting of that assessment, or from their curve if they missed
    it."""

    curves: Curves

    chances: pd.DataFrame
    """One row per question and mastery pattern of its own skills:
    `question, pattern, p_right, low, high`. Bit j of `pattern` is set when the question's j-th
    skill, in the order of `classroom.skills`, is mastered. Where part marks count, `p_mark1` and
    on are the chances of each, from the highest. All are for a first try at the question."""

    parameters: pd.DataFrame
    """One `name, mean, sd, low, high, r_hat, ess_bulk` row per shared parameter. Where a model
    has them, `gamma0[skill]` and G's `start:skill` are at the skill's first assessment;
    `gamma1[skill]`, G's `growth:skill` and rates are per day (dated), time unit or hour taught,
    and absent for a skill tested once."""

    correlations: pd.DataFrame
    """G as correlations, one `a, b, mean, low, high` row per pair, named as in `parameters`.
    Empty for a model that has no G."""

    diagnostics: Diagnostics

    calibration: bytes | None = None
    """The contents of `calibration.mldcm`; None for a class that was scored from one."""

    settings: Settings = DEFAULTS

    def mastery_draws(self, occasion: int) -> NDArray[np.uint8]:
        """`[student, draw]`, 1 for mastered, at one row of `occasions`."""
        return np.unpackbits(self.mastery_bits[occasion], axis=-1)
