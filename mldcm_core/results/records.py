"""The fit's sittings by position, so that labels and lookups need no joins on text."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.part_marks import part_marks
from mldcm_core.results.selection import EVERYONE, Selection

DECIMALS = 4
"""Chances are rounded before they are cut, so a file's labels follow from its own numbers."""


def significant(values: pd.Series) -> pd.Series:
    """Four figures, for numbers whose size depends on the user's unit of time."""
    return values.map("{:.4g}".format).astype(float)


def with_when(table: pd.DataFrame) -> pd.DataFrame:
    """With one name for the column of dates or times."""
    return table.rename(columns={"date": "when", "time": "when"})


@per_fit
def records(fit: Fit) -> pd.DataFrame:
    """`fit.sittings` with its `part_marks`, `row` (in the roster) and `k` (among the skills)."""
    sittings = fit.sittings.assign(**part_marks(fit)).reset_index(drop=True)
    chances = sittings[["p_mastery", "p_before", "p_curve"]].astype(float).round(DECIMALS)
    return sittings.assign(
        **chances,
        row=positions(sittings["student"], fit.classroom.roster["student"]),
        k=positions(sittings["skill"], fit.classroom.skills),
    )


def positions(values: pd.Series, among: pd.Series | pd.Index | list[str]) -> NDArray[np.intp]:
    """Where each value is in `among`, or −1."""
    codes, distinct = pd.factorize(values)
    return pd.Index(among).get_indexer(distinct)[codes]


@per_fit
def latest(fit: Fit, as_of: str | None = None) -> NDArray[np.intp]:
    """`[student, skill]`: the row of `records` that gives the status, or −1 with no answer.

    `as_of` names an assessment to look back at. A student's first sitting of it counts, however
    late, and so do retakes made before the next assessment. Earlier assessments count until then.
    """
    table = records(fit)
    row, time = table["row"].to_numpy(), table["time"].to_numpy()
    counts = table["n_questions"].to_numpy() > 0
    students = len(fit.classroom.roster)
    if as_of is not None:
        usual = fit.classroom.assessments
        order = positions(table["assessment"], usual.index) - usual.index.get_loc(as_of)
        own = counts & (order == 0)
        first = np.full(students, np.inf)
        np.minimum.at(first, row[own], time[own])
        following = min(usual[usual > usual[as_of]], default=np.inf)
        own &= (time == first[row]) | (time < following)
        until = np.full(students, usual[as_of])
        np.maximum.at(until, row[own], time[own])
        counts = counts & (order <= 0) & (time <= until[row])
    found = np.full((students, len(fit.classroom.skills)), -1)
    # Records are in time order within a student, so the highest row is the latest.
    np.maximum.at(found, (row[counts], table["k"].to_numpy()[counts]), np.flatnonzero(counts))
    return found


def ever_tested(fit: Fit) -> NDArray[np.bool_]:
    """`[student, skill]`"""
    return latest(fit) >= 0


@per_fit
def attendance(fit: Fit) -> NDArray[np.bool_]:
    """`[occasion, student]`: who has an answer on each row of `fit.occasions`."""
    table = records(fit)
    answered = table[table["n_questions"] > 0]
    sat = np.zeros((len(fit.occasions), len(fit.classroom.roster)), bool)
    sat[occasion_of(fit, answered["skill"], answered["assessment"]), answered["row"]] = True
    return sat


def occasion_of(fit: Fit, skills: pd.Series, assessments: pd.Series) -> NDArray[np.intp]:
    """The row of `fit.occasions` for each pair."""
    known = pd.MultiIndex.from_frame(fit.occasions[["skill", "assessment"]])
    return known.get_indexer(pd.MultiIndex.from_arrays([skills, assessments]))


def assessments_sat(fit: Fit) -> list[str]:
    """Earliest first, without any whose scores are all still empty."""
    names = fit.classroom.assessments.index
    return list(names[names.isin(fit.occasions["assessment"])])


def occasions_sat(fit: Fit, selection: Selection) -> pd.DataFrame:
    """The rows of `fit.occasions` that somebody selected sat, with their place as `occasion`."""
    occasions = fit.occasions.assign(occasion=np.arange(len(fit.occasions)))
    return occasions[attendance(fit)[:, selection.mask(fit)].any(axis=1)].reset_index(drop=True)


@per_fit
def spans(fit: Fit, selection: Selection = EVERYONE) -> pd.DataFrame:
    """By skill: the `first` and `last` occasions that were sat, and their `start` and `end` times.

    A skill with no answers has no row. It `grows` only if some student was assessed at two times:
    Monday's quiz for one class and Tuesday's for another show no growth.
    """
    sat, rows = attendance(fit)[:, selection.mask(fit)], []
    for skill, own in occasions_sat(fit, selection).groupby("skill"):
        occasion, time = own["occasion"].to_numpy(), own["time"].to_numpy()
        times_sat = sum(sat[occasion[time == at]].any(axis=0) for at in np.unique(time))
        k, grows = fit.classroom.skills.index(skill), np.max(times_sat) > 1
        rows.append((skill, k, occasion[0], occasion[-1], time[0], time[-1], grows))
    kinds = {"k": int, "first": int, "last": int, "start": float, "end": float, "grows": bool}
    table = pd.DataFrame(rows, columns=["skill", *kinds]).astype(kinds)
    return table.set_index("skill").sort_values("k")
