"""Place a new class on a calibration's calendar, and check that the two belong together."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.problems import quoted
from mldcm_core.errors import InputError, Problem
from mldcm_core.inference.calibration import Calibration
from mldcm_core.inference.coding import Coded

_SPAN_MARGIN = 0.5
"""How far outside the calibration's span a sitting may be, as a share of that span."""


def check_questions(classroom: Classroom, calibration: Calibration) -> None:
    problems = []
    ours = classroom.tags.groupby("question")["skill"].agg(frozenset)
    theirs = calibration.tags.groupby("question")["skill"].agg(frozenset).reindex(ours.index)
    if len(unknown := ours.index[theirs.isna()]):
        what = f"The calibration does not know these questions: {quoted(unknown)}."
        problems.append(Problem(what, "Leave them out, or fit this class afresh."))
    if len(changed := ours.index[theirs.notna() & (theirs != ours)]):
        what = f"The calibration has other skills for these questions: {quoted(changed)}."
        problems.append(Problem(what, "Use the calibration's skills, or fit this class afresh."))
    if classroom.dated != calibration.dated and calibration.course.grows.any():
        column = "date" if calibration.dated else "time"
        what = f"The calibration was made from answers with a {column} column."
        problems.append(Problem(what, f"Give these answers a {column} column too."))
    if problems:
        raise InputError(problems)


def delays(
    classroom: Classroom, coded: Coded, calibration: Calibration, course_start: float | None
) -> NDArray[np.float64]:
    """How long after the calibration's course each student's began.

    Without `course_start` it is read from the student's own dates alone, so that nobody's result
    depends on who is scored with them: it is their median delay on the assessments that the
    calibration knows by name, or else the delay of their first sitting.
    """
    rows = coded.rows[coded.rows["correct"].notna()]
    rows = rows.assign(usual=calibration.first_asked[rows["question"]])
    sittings = rows.groupby(["student", "time", "assessment"])["usual"].max().reset_index()
    if course_start is None:
        first = sittings.drop_duplicates(["student", "assessment"])
        named = pd.Series(calibration.assessments).reindex(coded.assessments).to_numpy()
        by_name = (first["time"] - named[first["assessment"]]).groupby(first["student"])
        by_question = (first["time"] - first["usual"]).groupby(first["student"])
        delay = by_name.quantile(interpolation="lower").fillna(by_question.first())
        delay = delay.reindex(range(len(coded.students)), fill_value=delay.median()).to_numpy()
    else:
        delay = np.full(len(coded.students), course_start - min(calibration.assessments.values()))

    course = calibration.course
    if course.grows.any():
        times = list(calibration.assessments.values())
        if not len((timeline := course.timeline).lessons):
            times += [
                *(timeline.centre + np.outer([-1, 1], timeline.scale))[:, course.grows].ravel()
            ]
        margin = _SPAN_MARGIN * (max(times) - min(times))
        placed = sittings["time"] - delay[sittings["student"]]
        outside = sittings[~placed.between(min(times) - margin, max(times) + margin)]
        if len(outside):
            raise InputError([_outside(outside, classroom, coded, max(times) - min(times))])
    return delay


def _outside(sittings: pd.DataFrame, classroom: Classroom, coded: Coded, span: float) -> Problem:
    when = classroom.when(sittings["time"]).astype(str).to_numpy()
    places = (coded.assessments[sittings["assessment"]] + " at " + when).unique()
    unit = "days" if classroom.dated else "units of time"
    return Problem(
        f"The calibration's course lasts {span:g} {unit}, and these sittings fall far outside it, "
        f"counting from the course's start: {quoted(places)}.",
        "Correct the dates, leave those sittings out, or fit this class afresh.",
    )
