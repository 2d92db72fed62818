"""Signs that a typed table is not the shape that its header suggests."""

import math
from collections.abc import Mapping

import pandas as pd

from mldcm_core.data.numbers import number
from mldcm_core.data.text import where
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table


def flag_strays(table: Table, after: int, interview: Interview) -> None:
    """A number under no header has usually slipped, as 0,5 does in a file cut at commas."""
    for position in range(after + 1, len(table.headers)):
        if table.headers[position]:
            continue
        if (stray := where(table.column(position), lambda c: not math.isnan(number(c)))).any():
            interview.findings.flag(
                pd.DataFrame(table.sources()),
                stray,
                "There is a number in a column with no header.",
                "Name the column, or check that the row's cells have not slipped.",
            )


def repeats_students(table: Table, found: Mapping[str, int]) -> bool:
    """Whether there are several rows to a sitting, as there are with a row for each answer."""
    known = [at for role, at in found.items() if role in (*roles.IDENTITY, *roles.SITTING)]
    return bool(table.body[known].head(2000).duplicated().mean() >= 0.5)
