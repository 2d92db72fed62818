"""A page for each student's family. Each is made from that student's rows alone."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.reports.downloads import CURVES, SITTINGS
from mldcm_core.reports.printing import plots
from mldcm_core.reports.printing.material import Material, with_when
from mldcm_core.reports.printing.typeset import Data, one_line, typeset
from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED
from mldcm_core.results.words import day

Columns = dict[str, NDArray[Any]]

NOT_IN_FILE_NAMES = re.compile(r'[\s<>:"/\\|?*.]+')
LONGEST_FILE_NAME = 50


def students_pdf(material: Material, paper: str) -> bytes:
    """One file, class by class."""
    document = material.heading() | {"students": list(_pages(material))}
    return next(typeset("family", [document], paper))


def students_zip(material: Material, paper: str) -> bytes:
    """A file for each student, in a folder for each class if there are several."""
    pages = list(_pages(material))
    files = typeset("family", (material.heading() | {"students": [page]} for page in pages), paper)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, pdf in zip(_paths(pages), files, strict=True):
            archive.writestr(path, pdf)
    return out.getvalue()


def file_name(name: str) -> str:
    """Of a student's own PDF. With its ending, no name is one that Windows reserves."""
    return f"{_safe(name)} progress report.pdf".lstrip()


def _safe(text: str) -> str:
    return NOT_IN_FILE_NAMES.sub(" ", one_line(text))[:LONGEST_FILE_NAME].strip()


def _paths(pages: list[Data]) -> Iterator[str]:
    several = len({page["class"] for page in pages}) > 1
    seen: Counter[str] = Counter()
    for page in pages:
        folder = f"Class {_safe(page['class']) or 'unknown'}/" if several else ""
        path = folder + file_name(page["name"])
        # Windows and macOS take two spellings that differ in case, or in how an accent is stored,
        # for one file.
        seen[same := unicodedata.normalize("NFC", path).casefold()] += 1
        yield path if seen[same] == 1 else f"{path.removesuffix('.pdf')} ({seen[same]}).pdf"


def _pages(material: Material) -> Iterator[Data]:
    status = with_when(material.status)
    sittings = material.table(SITTINGS).query("n_questions > 0")
    sittings, curves = _by_cell(sittings), _by_cell(material.table(CURVES))
    rows: dict[str, list[Any]] = {student: [] for student in material.names.index}
    for row in status.itertuples():
        rows[row.student].append(row)
    for class_name, students in material.classes().items():
        for student in students:
            answered = [row.when for row in rows[student] if row.n_questions]
            labelled = [row for row in rows[student] if row.status != NOT_ASSESSED]
            labelled.sort(key=lambda row: (row.status != MASTERED, row.close_call))
            yield {
                "name": one_line(material.names[student]),
                "class": one_line(class_name),
                "latest": day(max(answered)) if answered else None,
                "skills": [_skill(row, sittings, curves) for row in labelled],
                "missing": [one_line(r.skill) for r in rows[student] if r.status == NOT_ASSESSED],
            }


def _by_cell(table: pd.DataFrame) -> dict[tuple[str, str], Columns]:
    """Each student's rows on each skill, earliest first."""
    table = table.sort_values("when", kind="stable")
    drawn = table.assign(mastered=table["status"] == MASTERED) if "status" in table else table
    columns = {name: cells.to_numpy() for name, cells in drawn.select_dtypes(exclude="str").items()}
    return {
        cell: {name: column[rows] for name, column in columns.items()}
        for cell, rows in table.groupby(["student", "skill"]).indices.items()
    }


def _skill(row: Any, sittings: dict[Any, Columns], curves: dict[Any, Columns]) -> Data:
    """From a row of current status. The teacher may have labelled a skill that has no answers."""
    cell = row.student, row.skill
    return {
        "name": one_line(row.skill),
        "mastered": row.status == MASTERED,
        "close": row.close_call,
        "teacher": row.overridden,
        "score": f"{row.n_correct} of {row.n_questions}" if row.n_questions else None,
        "day": day(row.when) if row.n_questions else None,
        "chart": _chart(row, sittings[cell], curves[cell]) if row.n_questions else None,
    }


def _chart(row: Any, sittings: Columns, curve: Columns) -> Data:
    """The curve runs to the sitting that gave the label, and needs two sittings behind it."""
    until = np.array(row.when, dtype=sittings["when"].dtype)
    sittings = {name: column[sittings["when"] <= until] for name, column in sittings.items()}
    first, last = sittings["when"][[0, -1]]
    along = plots.across(curve["when"], first, last)
    x = np.unique(along.clip(0, 1)) if last > first else along[:0]
    heights = (np.interp(x, along, curve[name]) for name in ("p_curve", "low", "high"))
    dots = plots.points(plots.across(sittings["when"], first, last), sittings["p_mastery"])
    marks = zip(sittings["mastered"], sittings["n_correct"], sittings["n_questions"], strict=True)
    return plots.ends(first, last) | {
        "cut": row.cut,
        "curve": plots.points(x, *heights),
        "dots": [
            [*dot, bool(mastered), f"{right}/{asked}"]
            for dot, (mastered, right, asked) in zip(dots, marks, strict=True)
        ],
    }
