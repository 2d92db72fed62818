"""Who needs no reteaching, and whether they can move on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core.results.cuts import NOT_ASSESSED, NOT_YET
from mldcm_core.results.view import View

READY, RECHECK_FIRST, ASSESS_FIRST = "ready", "recheck first", "assess first"
_CLASS_SKILL = ["class", "skill"]


def without_gaps(view: View) -> pd.DataFrame:
    """One row for each student who is in no reteaching group, those who are ready first.

    Ready means firmly mastered on every skill that their class has been assessed on. `skills` are
    those still to be assessed or, failing that, rechecked.
    """
    return standings(view.in_focus, view.names, taught(view))


def standings(status: pd.DataFrame, names: pd.Series, met: pd.MultiIndex) -> pd.DataFrame:
    """The same from a view's `status` and `names`, and what its classes have been `taught`."""
    missing = status["status"] == NOT_ASSESSED
    due = met.get_indexer(pd.MultiIndex.from_frame(status[_CLASS_SKILL])) >= 0
    blank = missing.groupby(status["student"]).transform("all")
    gap = (status["status"] == NOT_YET).groupby(status["student"]).transform("any")
    rows = status.assign(missing=missing & (blank | due))[~gap]

    table = rows.groupby("student").agg(
        {"name": "first", "class": "first", "overridden": "any"},
    )
    missed, close = (
        (rows.loc[rows[flag], "skill"] + " + ")
        .groupby(rows["student"])
        .sum()
        .str.removesuffix(" + ")
        .reindex(table.index)
        for flag in ("missing", "close_call")
    )
    rank = np.select([missed.notna(), close.notna()], [2, 1], 0)
    standing = pd.array([READY, RECHECK_FIRST, ASSESS_FIRST], dtype="str").take(rank)
    table.insert(2, "standing", standing)
    table.insert(3, "skills", missed.fillna(close).fillna(""))
    return table.iloc[np.lexsort([names.index.get_indexer(table.index), rank])].reset_index()


def taught(view: View) -> pd.MultiIndex:
    """`taught_in` the view's classes, by all their students, whichever group is selected."""
    if view.selection.group is not None:
        view = replace(view, selection=replace(view.selection, group=None))
    return taught_in(view.model_status)


def taught_in(status: pd.DataFrame) -> pd.MultiIndex:
    """Each class and skill on which some student has an answer."""
    answered = status.loc[status["n_questions"] > 0, _CLASS_SKILL]
    return pd.MultiIndex.from_frame(answered.drop_duplicates())
