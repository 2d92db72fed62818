"""In a table with a column for each question: which rows are students, maxima or the key."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mldcm_core.data.numbers import read_numbers
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import either, folded, is_summary, masked, phrases, where, words
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.cells import is_label, is_score, mostly
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_MAXIMUM_ROW = phrases(
    "max, maximum, max score, max points, max marks, maximum score, maximum points, "
    "points possible, possible points, possible, out of, marks available, points, marks"
)
_KEY_ROW = phrases("key, answer key, answers, correct answer, correct answers")


def student_rows(
    table: Table, found: Mapping[str, int], rest: Sequence[int], interview: Interview
) -> tuple[Table, dict[int, str], dict[int, str]]:
    """The rows that are students, and by column the maxima and keys that other rows give."""
    identities = [table.column(found[role]) for role in roles.IDENTITY if role in found]
    nobody = np.all([(cells == "").to_numpy() for cells in identities], axis=0)
    # Beside a student's name, "Average" is their group rather than the row's label.
    labelled = identities + [masked(table.column(at), ~nobody) for at in {0, *found.values()}]
    # A label such as "Key" is someone's name unless it is all that identifies the row.
    lone = np.sum([(cells != "").to_numpy() for cells in identities], axis=0) <= 1
    keep = ~(np.any([where(cells, _is_aside) for cells in labelled], axis=0) & lone)
    if not keep.all():
        asides = quoted(either(*labelled)[~keep].unique())
        interview.findings.notes.append(f"Rows not taken as students: {asides}.")
    given = []
    for names in (_MAXIMUM_ROW, _KEY_ROW):
        rows = np.any([where(c, lambda label: words(label) in names) for c in labelled], axis=0)  # noqa: B023
        values = {}
        for row in np.flatnonzero(rows & lone).tolist():
            cells = {at: table.column(at).iloc[row] for at in rest}
            if _is_student_max(table, identities, rest, row):
                continue
            values, keep[row] = {at: cell for at, cell in cells.items() if cell}, False
            what = "maximum" if names is _MAXIMUM_ROW else "right answer"
            kind = "Column" if table.sheet.turned else "Row"
            interview.findings.notes.append(
                f"{kind} {table.body.index[row]} is taken as each question's {what}."
            )
        last = max(found.values())
        for line in table.above:
            if any(words(cell) in names for cell in line[: last + 1]):
                values = {at: line[at] for at in rest if line[at] and at > last}
        given.append(values)
    if nobody.any():
        unnamed = table.only(nobody)
        scored = [where(unnamed.column(at), is_score) for at in rest]
        keep[nobody] &= np.any(scored, axis=0) if scored else False
    return table.only(keep), given[0], given[1]


def _is_aside(label: str) -> bool:
    return is_summary(label) or words(label) in ("skill", "skills", "standard", "topic")


def _is_student_max(
    table: Table, identities: Sequence[pd.Series], rest: Sequence[int], row: int
) -> bool:
    """Among first names, "Max" is a student, unless the row comes first and tops every column."""
    names = next((cells for cells in identities if folded(cells.iloc[row]) == "max"), None)
    if names is None or mostly(names, lambda name: " " in name or any(map(str.isdigit, name))):
        return False
    columns = (read_numbers(table.column(at))[0] for at in rest if is_label(table.headers[at]))
    points = np.nan_to_num(list(columns))
    return not (row == 0 and points.size and points.max() > 1 and (points[:, :1] >= points).all())
