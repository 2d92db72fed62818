"""One student's record on one skill, and the reasons for the label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mldcm_core.results.cuts import MASTERED, NOT_YET, Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.forecast import horizons
from mldcm_core.results.intervals import summarise
from mldcm_core.results.labels import label
from mldcm_core.results.memo import per_fit
from mldcm_core.results.part_marks import partly_right
from mldcm_core.results.questions import chances_at_extremes
from mldcm_core.results.records import records, spans, with_when
from mldcm_core.results.selection import Selection
from mldcm_core.results.shares import cohort

POINTS = 25
LOW_SCORE, HIGH_SCORE = 0.5, 0.7
"""A raw score below the first looks like "not yet", and one above the second like "mastered"."""


@dataclass(frozen=True, eq=False)
class SkillRecord:
    """Each table has a `when` column: dates, or the user's own times."""

    skill: str
    cut: float
    sittings: pd.DataFrame
    """Rows of `records`, labelled by the model, earliest first; only those with an answer."""
    curve: pd.DataFrame
    """`p_curve, low, high`; empty for a skill tested once."""
    forecast: pd.DataFrame
    """The same, from where `curve` ends; empty when there is none."""
    classmates: pd.DataFrame
    """The cohort table of the student's class; empty where they are the only one in it."""


def skill_record(
    fit: Fit, cuts: Cuts, student: str, skill: str, until: float | None = None
) -> SkillRecord | None:
    """None with no answer on the skill. A forecast runs to `until`, or its horizon if sooner."""
    table = _records_of(fit, student)
    table = label(fit, cuts, table[(table["skill"] == skill) & (table["n_questions"] > 0)])
    if table.empty:
        return None
    row, k = table["row"].iloc[0], table["k"].iloc[0]
    span = spans(fit).loc[skill]
    start, end = min(span["start"], table["time"].min()), max(span["end"], table["time"].max())
    reach = end if until is None else min(until, horizons(fit).get(skill, end))

    def heights(first: float, last: float, points: int) -> pd.DataFrame:
        times = np.linspace(first, last, points)
        times = np.unique(times.round()) if fit.classroom.dated else times
        columns = summarise(fit.curves.draws(k, row, times), "p_curve", prefix="")
        return pd.DataFrame({"when": fit.classroom.when(pd.Series(times)), **columns})

    classmates = _cohort_of_class(fit, fit.classroom.roster["class"].iloc[row])
    return SkillRecord(
        skill=skill,
        cut=cuts.of(skill),
        sittings=table.assign(when=fit.classroom.when(table["time"])),
        curve=heights(start, end, POINTS if span["grows"] else 0),
        forecast=heights(end, reach, POINTS // 2 if reach > end else 0),
        classmates=classmates[(classmates["skill"] == skill) & (classmates["n_students"] > 1)],
    )


def weakest_first(status: pd.DataFrame, student: str, first: str | None = None) -> pd.DataFrame:
    """One student's current status by skill: `first`, then the rest from the least likely."""
    own = status[status["student"] == student].set_index("skill", drop=False)
    order = own["p_mastery"].mask(own.index == first, -1).sort_values(kind="stable")
    return own.loc[order.index]


def answers_behind(fit: Fit, sitting: pd.Series) -> pd.DataFrame:
    """The answers that one labelled sitting rests on, with how telling each question is."""
    answers, tags = fit.classroom.answers, fit.classroom.tags
    answers = answers[answers["student"] == sitting["student"]]
    answers = answers[
        (answers["assessment"] == sitting["assessment"])
        & (answers["time"] == sitting["time"])
        & answers["correct"].notna()
        & answers["question"].isin(tags.loc[tags["skill"] == sitting["skill"], "question"])
    ]
    others = tags[tags["question"].isin(answers["question"]) & (tags["skill"] != sitting["skill"])]
    also = others.groupby("question")["skill"].agg(", ".join).rename("also_needs")
    table = answers.join(chances_at_extremes(fit), on="question").join(also, on="question")
    return table.assign(partly_right=partly_right(fit, table)).reset_index(drop=True)


def score_words(sitting: pd.Series) -> str:
    """Such as "1 of 4 right", or "1 of 4 right and 2 partly right"."""
    partly = f" and {sitting.n_part} partly right" if sitting.n_part else ""
    return f"{sitting.n_correct} of {sitting.n_questions} right{partly}"


def disagreement(sitting: pd.Series, cuts: Cuts) -> str | None:
    """Why a label is not what the raw score suggests; None when the two agree."""
    score = (sitting["n_correct"] + sitting["part_credit"]) / sitting["n_questions"]
    if sitting["status"] == MASTERED and score < LOW_SCORE:
        verdict = "Mastered despite a low score"
        if sitting["p_mastery"] < 0.5:
            reason = "mastery is less likely than not, but your cut asks for little certainty"
        elif sitting["p_mastery"] <= sitting["p_before"]:
            reason = "the rest of this student's record is strong enough to outweigh it"
        else:
            reason = "these questions are hard even for students who have the skill"
    elif sitting["status"] == NOT_YET and score > HIGH_SCORE:
        verdict = "Not yet despite a good score"
        if sitting["p_mastery"] >= 0.5:
            reason = "mastery is more likely than not, but your cut asks for more certainty"
        elif sitting["p_mastery"] >= sitting["p_before"]:
            reason = "these answers helped, but not enough to outweigh the rest of the record"
        else:
            reason = "students without the skill often score as well on these questions"
    else:
        return None
    if cuts.rule == "curve":
        reason = "you label from the student's curve, which follows their whole record"
    return f"{verdict}: {reason}."


@per_fit
def _records_of(fit: Fit, student: str) -> pd.DataFrame:
    table = records(fit)
    return table[table["student"] == student]


@per_fit
def _cohort_of_class(fit: Fit, class_name: str) -> pd.DataFrame:
    return with_when(cohort(fit, Selection(class_name)))
