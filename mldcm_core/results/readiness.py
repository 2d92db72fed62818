"""Who needs no reteaching, and whether they can move on."""

import numpy as np
import pandas as pd

from mldcm_core.results.cuts import NOT_ASSESSED, NOT_YET
from mldcm_core.results.records import ever_tested, positions
from mldcm_core.results.view import View

READY, RECHECK_FIRST, ASSESS_FIRST = "ready", "recheck first", "assess first"


def without_gaps(view: View) -> pd.DataFrame:
    """One row for each student who is in no reteaching group, those who are ready first.

    Ready means firmly mastered on every skill that their class has been assessed on. `skills` are
    those still to be assessed or, failing that, rechecked.
    """
    return standings(view.in_focus, view.names, _assessed_in_class(view, view.in_focus))


def standings(
    status: pd.DataFrame, names: pd.Series, taught: pd.Series | None = None
) -> pd.DataFrame:
    """The same from a view's `status` and `names`.

    `taught` marks the rows whose skill the student's class has met; by default `status` tells.
    """
    missing = status["status"] == NOT_ASSESSED
    if taught is None:
        taught = (~missing).groupby([status["class"], status["skill"]]).transform("any")
    blank = missing.groupby(status["student"]).transform("all")
    gap = (status["status"] == NOT_YET).groupby(status["student"]).transform("any")
    rows = status.assign(missing=missing & (blank | taught))[~gap]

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


def _assessed_in_class(view: View, status: pd.DataFrame) -> pd.Series:
    """For each row, whether anyone in the student's class, selected or not, has such an answer."""
    classroom = view.fit.classroom
    tested = pd.DataFrame(ever_tested(view.fit)).groupby(classroom.roster["class"].array).any()
    cells = positions(status["class"], tested.index), positions(status["skill"], classroom.skills)
    return pd.Series(tested.to_numpy()[cells], status.index)
