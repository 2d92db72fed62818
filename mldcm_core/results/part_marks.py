"""Answers that were neither right nor wrong, where the fit counted them as such."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data import scoring
from mldcm_core.results.fit import Fit

_CELL = ["student", "assessment", "time", "skill"]


def partly_right(fit: Fit, answers: pd.DataFrame) -> NDArray[np.bool_]:
    return (scoring.part_marks(answers) > 0) & fit.settings.partial_credit


def part_marks(fit: Fit) -> pd.DataFrame:
    """By row of `fit.sittings`: `n_part` such answers, worth `part_credit` whole questions."""
    answers = fit.classroom.answers
    part = answers[partly_right(fit, answers)].merge(fit.classroom.tags, on="question")
    if part.empty:
        return pd.DataFrame({"n_part": 0, "part_credit": 0.0}, fit.sittings.index)
    shares = (part["score"] / part["max_score"]).groupby([part[column] for column in _CELL])
    found = fit.sittings[_CELL].join(shares.agg(n_part="size", part_credit="sum"), on=_CELL)
    return found[["n_part", "part_credit"]].fillna(0).astype({"n_part": int})
