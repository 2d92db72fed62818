"""Answers that were neither right nor wrong, where the fit counted them as such."""

import pandas as pd

from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import records


def partly_right(fit: Fit, answers: pd.DataFrame) -> pd.Series:
    return (answers["correct"] == 0) & (answers["score"] > 0) & fit.settings.partial_credit


@per_fit
def part_marks(fit: Fit) -> pd.DataFrame:
    """For each row of `records`: `n_part` such answers, worth `part_credit` whole questions."""
    answers = fit.classroom.answers
    part = answers[partly_right(fit, answers)].merge(fit.classroom.tags, on="question")
    sitting = ["student", "assessment", "time", "skill"]
    shares = (part["score"] / part["max_score"]).groupby([part[column] for column in sitting])
    found = records(fit)[sitting].join(shares.agg(n_part="size", part_credit="sum"), on=sitting)
    return found[["n_part", "part_credit"]].fillna(0).astype({"n_part": int})
