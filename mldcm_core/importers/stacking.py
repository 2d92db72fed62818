"""Putting tables of answers one under another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mldcm_core.data.problems import FILE
from mldcm_core.data.text import constant, from_codes, labels_of
from mldcm_core.importers.refusals import refuse


def concatenate(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Categorical text stays so, and is "" in a table that lacks the column."""
    if len(tables) == 1:
        return tables[0]
    tables = [table for table in tables if len(table)] or tables
    timed = [table for table in tables if "time" in table and "date" not in table]
    if timed and any("date" in table for table in tables):
        what = "This has a numeric time, while other answers have dates."
        refuse(
            str(timed[0].get(FILE, timed[0]["assessment"]).iloc[0]),
            what,
            "Use dates everywhere, or times everywhere.",
        )
    if not any(isinstance(table["student"].dtype, pd.CategoricalDtype) for table in tables):
        return pd.concat(tables, ignore_index=True)
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        sample = next(table[name] for table in tables if name in table)
        if isinstance(sample.dtype, pd.CategoricalDtype):
            codes, labels = [], list[str]()
            for table in tables:
                part = table[name] if name in table else constant("", table.index)
                codes.append(part.array.codes.astype(np.int32) + len(labels))
                labels += labels_of(part)
            columns[name] = from_codes(np.concatenate(codes), labels)
        else:
            columns[name] = pd.concat([table[name] for table in tables], ignore_index=True)
    return pd.DataFrame(columns, copy=False)
