"""Signs that a typed table is not the shape that its header suggests."""

import math
from collections.abc import Mapping

import pandas as pd

from mldcm_core.data.numbers import number
from mldcm_core.data.text import where
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.cells import is_label
from mldcm_core.importers.options import Interview
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table

_QUESTION = r"(?i)(q|qu|question|item|problem)\.? ?\d{1,2}[a-z]?( .*)?|\d{1,2}[a-h]|.*\w ?[?=].*"


def refuse_transposed(table: Table, found: Mapping[str, int]) -> None:
    """Students across the top are never read, since a skill map has the very same shape."""
    identified = roles.identifies(found)
    others = [h for at, h in enumerate(table.headers) if h and at not in found.values()]
    if not others or ("item" in found and (identified or "score" in found)):
        return
    side = min((found[role] for role in (*roles.IDENTITY, "item") if role in found), default=0)
    labels = table.top(2000).column(side).astype("str")
    labels = labels[labels != ""]
    # Students' IDs are numbers too, so only a word or a letter marks a header as a question's.
    if not labels.is_unique or any(is_label(h) and not h.isdecimal() for h in others):
        return
    questions = labels.str.fullmatch(_QUESTION).sum() * 3 > len(labels)
    counting = labels.tolist()[:2] == ["1", "2"] and not any(map(is_label, others))
    if questions or found.get("item") == 0 or (counting and found.get("name") == side):
        what = "This table has a row for each question and none for a student."
        remedy = "If its columns are students, copy it and paste it transposed."
        if identified:
            what = f'Under "{table.headers[side]}" there seem to be questions, not students.'
            remedy += ' If its rows are students, call the questions "Q1", "Q2" and so on.'
        refuse(table.sheet.place, what, remedy)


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
