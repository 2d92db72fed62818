"""The fit's sittings by position, so that labels and lookups need no joins on text."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit

DECIMALS = 4
"""Chances are rounded before they are cut, so a file's labels follow from its own numbers."""


@per_fit
def records(fit: Fit) -> pd.DataFrame:
    """`fit.sittings` with `row` (in the roster) and `k` (among the skills)."""
    sittings = fit.sittings.reset_index(drop=True)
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

    `as_of` names an assessment to look back at. It counts whenever a student sat it, and so do
    earlier assessments, but for retakes of them that came after it.
    """
    table = records(fit)
    row, time = table["row"].to_numpy(), table["time"].to_numpy()
    counts = table["n_questions"].to_numpy() > 0
    students = len(fit.classroom.roster)
    if as_of is not None:
        usual = fit.classroom.assessments
        order = positions(table["assessment"], usual.index) - usual.index.get_loc(as_of)
        until = np.full(students, usual[as_of])
        np.maximum.at(until, row[order == 0], time[order == 0])
        counts = counts & (order <= 0) & (time <= until[row])
    found = np.full((students, len(fit.classroom.skills)), -1)
    # Records are in time order within a student, so the highest row is the latest.
    np.maximum.at(found, (row[counts], table["k"].to_numpy()[counts]), np.flatnonzero(counts))
    return found


def ever_tested(fit: Fit) -> NDArray[np.bool_]:
    """`[student, skill]`"""
    return latest(fit) >= 0


@per_fit
def spans(fit: Fit) -> pd.DataFrame:
    """By skill: the `first` and `last` rows of `fit.occasions`, and their `start` and `end` times.

    A skill with no answers has no row. `grows` is false where no time lies between the two.
    """
    occasions = fit.occasions.reset_index(drop=True).reset_index()
    table = occasions.groupby("skill").agg(
        first=("index", "first"), last=("index", "last"), start=("time", "min"), end=("time", "max")
    )
    table = table.loc[[skill for skill in fit.classroom.skills if skill in table.index]]
    return table.assign(
        k=pd.Index(fit.classroom.skills).get_indexer(table.index),
        grows=table["end"] > table["start"],
    )
