"""Who has lost a skill, and who is unlikely to gain one in time."""

import numpy as np
import pandas as pd

from mldcm_core.results.changes import held_only_at
from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET, close_call_range
from mldcm_core.results.forecast import within_reach
from mldcm_core.results.intervals import summarise
from mldcm_core.results.labels import STUDENTS_AT_ONCE
from mldcm_core.results.records import DECIMALS, latest, positions, records
from mldcm_core.results.view import View

SURE_OF_SLIP, HINT_OF_SLIP = 0.9, 0.5
WHO = ["student", "name", "class", "skill"]
SCORE = ["assessment", "n_correct", "n_questions", "n_part"]


def slipping(view: View) -> pd.DataFrame:
    """Skills that a student very likely had at an earlier sitting and lacks now, the surest first.

    `p_slipped` is the chance of both at once, so a label that only wobbles across the cut is not
    listed. Nor is a skill that the teacher holds to be mastered.
    """
    return _slips(view, SURE_OF_SLIP)


def maybe_slipping(view: View) -> pd.DataFrame:
    """The same, where a slip is more likely than not but it is too early to tell."""
    table = _slips(view, HINT_OF_SLIP)
    return table[table["p_slipped"] < SURE_OF_SLIP].reset_index(drop=True)


def _slips(view: View, least: float) -> pd.DataFrame:
    fit, status = view.fit, view.in_focus
    upheld = status["overridden"] & (status["status"] == MASTERED)
    now = _placed(view, status[(1 - status["p_mastery"] >= least) & ~upheld])
    held = records(fit).query("n_questions > 0 and p_mastery >= @least")
    held = held[["row", "k", "time", *SCORE]]
    pairs = now.merge(
        held.rename(columns={"time": "held_at"}).reset_index(names="held"),
        on=["row", "k"],
        suffixes=("", "_before"),
    )
    pairs = pairs[pairs["held_at"] < pairs["at"]]
    chance = held_only_at(fit, pairs["held"].to_numpy(), pairs["record"].to_numpy())
    pairs = pairs.assign(p_slipped=chance.round(DECIMALS)).query("p_slipped >= @least")
    pairs = pairs.sort_values(["p_slipped", "held"], ascending=False)
    columns = [*WHO, *(f"{name}_before" for name in SCORE), *SCORE, "p_slipped", "overridden"]
    return pairs.drop_duplicates("record")[columns].reset_index(drop=True)


def unlikely_below(cut: float) -> float:
    """A chance under this is clearly short both of an even chance and of the cut."""
    return close_call_range(min(cut, 0.5))[0]


def unlikely_by(view: View, by: float) -> pd.DataFrame:
    """Gaps that the forecast for the time `by` leaves open, the least likely to close first.

    Only skills that can be forecast to that time are looked at.
    """
    fit, status = view.fit, view.in_focus
    gaps = status[(status["status"] == NOT_YET) & (status["model_status"] != NOT_ASSESSED)]
    gaps = _placed(view, gaps[gaps["skill"].isin(within_reach(fit, by))])
    gaps = gaps[gaps["at"] <= by]
    forecast = pd.DataFrame(np.nan, gaps.index, ["p_curve", "low", "high"])
    for k, rows in gaps.groupby("k")["row"]:
        for start in range(0, len(rows), STUDENTS_AT_ONCE):
            some = rows.iloc[start : start + STUDENTS_AT_ONCE]
            heights = summarise(fit.curves.draws(k, some, by), "p_curve", prefix="")
            forecast.loc[some.index] = pd.DataFrame(heights, some.index)
    table = gaps[[*WHO, "p_mastery", "overridden"]].join(forecast.round(DECIMALS))
    table = table[table["p_curve"] < gaps["cut"].map(unlikely_below)]
    return table.sort_values("p_curve", kind="stable", ignore_index=True)


def _placed(view: View, status: pd.DataFrame) -> pd.DataFrame:
    """Labelled rows of status with their `row`, `k`, latest `record` and the time it was `at`."""
    classroom = view.fit.classroom
    row = positions(status["student"], classroom.roster["student"])
    k = positions(status["skill"], classroom.skills)
    record = latest(view.fit, view.as_of)[row, k]
    at = records(view.fit)["time"].to_numpy()[record]
    return status.assign(row=row, k=k, record=record, at=at)
