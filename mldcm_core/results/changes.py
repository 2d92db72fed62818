"""Whose label differs: between two assessments, two fits or two sets of cuts."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET, Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.labels import current_status, label
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import DECIMALS, latest, occasion_of, positions, records
from mldcm_core.results.selection import EVERYONE, Selection

GAINED, SLIPPED = "now mastered", "no longer mastered"
FIRST_RESULT, NO_RESULT = "first result", "no longer assessed"


def what_changed(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The rows of `after`, a table of current status, whose status was different in `before`.

    They gain `change`, and `before`'s assessment, status and `p_mastery` with the suffix
    `_before`. A student or skill that `before` lacks was not assessed.
    """
    earlier = before[["student", "skill", "assessment", "status", "p_mastery"]]
    table = after.merge(earlier, "left", ["student", "skill"], suffixes=("", "_before"))
    table["status_before"] = table["status_before"].fillna(NOT_ASSESSED)
    table = table[table["status"] != table["status_before"]].reset_index(drop=True)
    change = table["status"].map({MASTERED: GAINED, NOT_YET: SLIPPED, NOT_ASSESSED: NO_RESULT})
    return table.assign(change=change.mask(table["status_before"] == NOT_ASSESSED, FIRST_RESULT))


def changed_since(
    fit: Fit, cuts: Cuts, earlier_sittings: pd.DataFrame, selection: Selection = EVERYONE
) -> pd.DataFrame:
    """Against the `sittings` of an earlier fit, both at today's cuts."""
    earlier = earlier_sittings[earlier_sittings["n_questions"] > 0]
    earlier = earlier.sort_values("time", kind="stable")
    earlier = earlier.drop_duplicates(["student", "skill"], keep="last")
    earlier = earlier.assign(
        k=positions(earlier["skill"], fit.classroom.skills),
        **earlier[["p_mastery", "p_curve"]].astype(float).round(DECIMALS),
    )
    before = label(fit, cuts, earlier[earlier["k"] >= 0])
    return what_changed(before, current_status(fit, cuts, selection=selection))


def changed_by_cuts(
    fit: Fit, before: Cuts, after: Cuts, selection: Selection = EVERYONE
) -> pd.DataFrame:
    """Exactly who is labelled differently under other cuts."""
    return what_changed(*(current_status(fit, cuts, None, selection) for cuts in (before, after)))


def who_moved(
    fit: Fit, cuts: Cuts, first: str, second: str, selection: Selection = EVERYONE
) -> pd.DataFrame:
    """Labels that flipped between two assessments, the surest first.

    `p_moved` is the chance that mastery itself changed in that direction.
    """
    table = what_changed(*(current_status(fit, cuts, at, selection) for at in (first, second)))
    row = positions(table["student"], fit.classroom.roster["student"])
    k = positions(table["skill"], fit.classroom.skills)
    then, now = (latest(fit, at)[row, k] for at in (first, second))
    # A late make-up can put a student's two sittings in the opposite order to the assessments.
    moved = (then >= 0) & (now > then)
    table, then, now = table[moved], then[moved], now[moved]
    gained = table["change"] == GAINED
    p_moved = held_only_at(fit, np.where(gained, now, then), np.where(gained, then, now))
    table = table.assign(p_moved=p_moved)
    return table.sort_values("p_moved", ascending=False, kind="stable", ignore_index=True)


def held_only_at(fit: Fit, held: NDArray[np.intp], lacked: NDArray[np.intp]) -> NDArray[np.float64]:
    """The chance of mastery at one row of `records` and not at another, from the joint draws.

    There are no draws for a retake, so it is taken as independent.
    """
    table = records(fit)
    a, b = (
        fit.mastery_bits[occasion_of(fit, rows["skill"], rows["assessment"]), rows["row"]]
        for rows in (table.iloc[held], table.iloc[lacked])
    )
    retake, chance = _retakes(fit), table["p_mastery"].to_numpy()
    return np.where(
        retake[held] | retake[lacked],
        chance[held] * (1 - chance[lacked]),
        np.bitwise_count(a & ~b).mean(axis=-1) / 8,
    )


@per_fit
def _retakes(fit: Fit) -> NDArray[np.bool_]:
    table = records(fit)
    again = table[table["n_questions"] > 0].duplicated(["row", "k", "assessment"])
    return again.reindex(table.index, fill_value=False).to_numpy()
