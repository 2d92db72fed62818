"""Whose label differs between two tables of current status."""

import pandas as pd

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET

NEWLY_MASTERED, SLIPPED, FIRST_RESULT, NO_RESULT = (
    "newly mastered",
    "no longer mastered",
    "first result",
    "no longer assessed",
)


def what_changed(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The rows of `after` whose status is not what it was in `before`.

    `before` needs only `student, skill, status, p_mastery`. The result has `status_before`,
    `p_mastery_before` and `change` too. A student or skill that `before` lacks was not assessed.
    """
    earlier = before[["student", "skill", "status", "p_mastery"]]
    table = after.merge(earlier, "left", ["student", "skill"], suffixes=("", "_before"))
    table["status_before"] = table["status_before"].fillna(NOT_ASSESSED)
    table = table[table["status"] != table["status_before"]].reset_index(drop=True)
    change = table["status"].map(
        {MASTERED: NEWLY_MASTERED, NOT_YET: SLIPPED, NOT_ASSESSED: NO_RESULT}
    )
    return table.assign(change=change.mask(table["status_before"] == NOT_ASSESSED, FIRST_RESULT))
