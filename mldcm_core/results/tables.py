"""The tables that the screens, the exports and the command line all read."""

import numpy as np
import pandas as pd

from mldcm_core.data.setting_words import described
from mldcm_core.results.between_groups import group_differences, groups
from mldcm_core.results.fit import Fit
from mldcm_core.results.intervals import summarise
from mldcm_core.results.labels import STUDENTS_AT_ONCE, classifications, current_status
from mldcm_core.results.records import DECIMALS, ever_tested, positions, significant, spans
from mldcm_core.results.shares import cohort, growth

__all__ = [
    "classifications",
    "cohort",
    "current_status",
    "curves",
    "group_differences",
    "groups",
    "growth",
    "parameters",
    "predictions",
    "settings",
]

MOST_POINTS, FEWEST_POINTS = 11, 3
CURVE_ROWS = 150_000
"""The time grid is thinned to keep the table near this size."""


def curves(fit: Fit, among: pd.Index | None = None) -> pd.DataFrame:
    """Each student's curve on each skill they answered on, over the span of its assessments.

    `among` keeps the students with those IDs, and leaves the time grid as it is for everyone.
    """
    tested = ever_tested(fit)
    points = int(np.clip(CURVE_ROWS // tested.sum(), FEWEST_POINTS, MOST_POINTS))
    if among is not None:
        tested = tested & (positions(fit.classroom.roster["student"], among) >= 0)[:, None]
    parts = []
    for span in spans(fit).itertuples():
        times = np.linspace(span.start, span.end, points)
        times = np.unique(times.round() if fit.classroom.dated else times)
        rows = np.flatnonzero(tested[:, span.k])
        for start in range(0, max(len(rows), 1), STUDENTS_AT_ONCE):
            some = rows[start : start + STUDENTS_AT_ONCE]
            draws = fit.curves.draws(span.k, some[:, None], times)
            heights = summarise(draws.reshape(-1, draws.shape[-1]), "p_curve", prefix="")
            place = {"row": some.repeat(len(times)), "time": np.tile(times, len(some))}
            parts.append(pd.DataFrame({**place, "skill": span.Index, **heights}))
    table = pd.concat(parts).sort_values("row", kind="stable", ignore_index=True)
    student = fit.classroom.roster["student"].iloc[table["row"]].set_axis(table.index)
    heights = table[["p_curve", "low", "high"]].round(DECIMALS)
    return pd.concat([student, table["skill"], fit.classroom.when(table["time"]), heights], axis=1)


def parameters(fit: Fit) -> pd.DataFrame:
    """Every shared parameter, without the digits that are only Monte Carlo noise."""
    table = fit.parameters.astype({"r_hat": float}).round({"r_hat": DECIMALS, "ess_bulk": 0})
    return table.assign(**table[["mean", "sd", "low", "high"]].apply(significant))


def settings(fit: Fit) -> pd.DataFrame:
    choices = described(fit.settings, fit.classroom)
    return pd.DataFrame(choices.items(), columns=["setting", "choice"])


def predictions(fit: Fit) -> pd.DataFrame:
    """The chance of a right answer for every input row, empty scores included."""
    answers = fit.classroom.answers[["student", "assessment", "attempt", "item"]]
    # A chance rounded to 0 or 1 would make a held-out log-loss infinite.
    least = 10.0**-DECIMALS
    return answers.assign(
        p_correct=fit.p_correct.astype(float).clip(least, 1 - least).round(DECIMALS)
    )
