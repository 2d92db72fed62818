"""What students are called on screen."""

import numpy as np
import pandas as pd

from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.selection import reading_order


@per_fit
def display_names(fit: Fit, hidden: bool) -> pd.Series:
    """One distinct name for each student ID, in the order in which to list them.

    Hidden names are numbered in an order that has nothing to do with the register.
    """
    if not hidden:
        return distinct_names(fit.classroom.roster)
    students = pd.Index(fit.classroom.roster["student"])
    order = np.argsort(pd.util.hash_pandas_object(students).to_numpy())
    return pd.Series([f"Student {n}" for n in range(1, len(order) + 1)], students[order])


def distinct_names(roster: pd.DataFrame) -> pd.Series:
    """Names by ID in reading order, with the ID where a name is shared."""
    names = roster.set_index("student")["name"]
    names = names.mask(names.duplicated(keep=False), names + " (" + names.index + ")")
    return names.sort_values(key=lambda text: text.map(reading_order))


def conceal(fit: Fit, table: pd.DataFrame, reorder: bool = True) -> pd.DataFrame:
    """`table` with its IDs and names replaced. `reorder` takes it out of register order."""
    if "student" not in table:
        return table
    names = display_names(fit, True)
    place = names.index.get_indexer(table["student"])
    alias = names.array.take(place)
    table = table.assign(**{column: alias for column in ("student", "name") if column in table})
    order = np.argsort(place, kind="stable") if reorder else slice(None)
    return table.iloc[order].reset_index(drop=True)
