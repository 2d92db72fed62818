"""ZipGrade: the standard export and both full ones."""

import numpy as np
import pandas as pd

from mldcm_core.data.numbers import number, read_numbers
from mldcm_core.data.problems import quoted
from mldcm_core.data.text import as_text, folded, masked, relabel, where
from mldcm_core.importers.layouts.extract import (
    Extract,
    Question,
    file_title,
    full_name,
    numbered,
    people,
    stack,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_CREATED = "ZipGrade gives the day that the quiz was created"


def read(table: Table, interview: Interview) -> Extract | None:
    """A row for each scanned sheet, padded to the size of the answer sheet."""
    if table.find("quiz name") is None or table.find("key version") is None:
        return None
    table = table.without_furniture()
    details = {
        "name": full_name(table.named("first name"), table.named("last name")),
        "class": table.named("class", "quiz class"),
        "assessment": table.named("quiz name"),
        "date": table.named("quiz created"),
    }
    ids = [table.find("external id", "custom id"), table.find("zipgrade id", "student id")]
    rows = people(table, ids, **details)
    rows["attempt"] = numbered(rows, rows["date"])
    versions = table.named("key version")
    mixed = versions.groupby(rows["assessment"]).transform("nunique").to_numpy() > 1
    if mixed.any():
        interview.findings.notes.append(
            f"There are several key versions ({quoted(versions[mixed].unique())}), which may order "
            "the questions differently, so each has questions of its own. Link those that match."
        )
    versions = masked(relabel(versions, lambda version: version or "primary"), ~mixed)
    questions = []
    for match in table.matching(r"(?:Q|Stu) ?(\d+)").values():
        used, points, maximum = _position(table, match[1], versions)
        item = relabel(versions, lambda v, n=match[1]: f"{n} (key {v})" if v else n)  # type: ignore[misc]
        questions.append(Question(masked(item, ~used), points, maximum))
    doubt = _CREATED if table.find("quiz created") is not None else ""
    return Extract("ZipGrade", stack(rows, questions), file_title(table), doubtful_date=doubt)


def _position(
    table: Table, n: str, versions: pd.Series
) -> tuple[np.ndarray, pd.Series, pd.Series | str]:
    """The rows that use this position on the sheet, their points and its maximum."""
    if table.find(f"PossPt{n}") is not None:
        maximum = table.named(f"PossPt{n}")
        return where(maximum, lambda cell: number(cell) > 0), table.named(f"EarnedPt{n}"), maximum
    if table.find(f"Points{n}") is not None:
        points, marks = table.named(f"Points{n}"), table.named(f"Mark{n}")
        right = where(marks, lambda mark: folded(mark) == "c")
        earned = pd.Series(read_numbers(points)[0], points.index).where(right)
        top = earned.groupby([table.named("quiz name"), versions]).transform("max")
        used = where(marks, bool) | where(table.named(f"PriKey{n}"), bool)
        return used & (top != 0).to_numpy(), points, as_text(top)
    count, _ = read_numbers(table.named("num questions"))
    points = table.named(f"Q{n}")
    used = np.where(np.isnan(count), where(points, bool), int(n) <= count)
    return used, points, "" if (read_numbers(points)[0] > 1).any() else "1"
