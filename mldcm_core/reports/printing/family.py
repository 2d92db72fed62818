"""A page for each student's family. Each is made from that student's rows alone."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.plots import student_charts
from mldcm_core.reports.printing.typeset import Data, one_line, typeset, typeset_as_one
from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED
from mldcm_core.results.records import with_when
from mldcm_core.results.words import day

NOT_IN_FILE_NAMES = re.compile(r'[\s<>:"/\\|?*.]+')
LONGEST_FILE_NAME = 50
CHARTS_AT_ONCE = 300


def students_pdf(material: Material, paper: str) -> bytes:
    """One file, class by class."""
    pages = list(_pages(material))
    step = -(-CHARTS_AT_ONCE // max(len(page["skills"]) + 1 for page in pages))
    parts = (pages[start : start + step] for start in range(0, len(pages), step))
    return typeset_as_one("family", (material.heading() | {"students": p} for p in parts), paper)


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
    """With words after it, no student's name is one that Windows reserves, such as Con."""
    return f"{_safe(name)} progress report.pdf".lstrip()


def _safe(text: str) -> str:
    return NOT_IN_FILE_NAMES.sub(" ", one_line(text))[:LONGEST_FILE_NAME].strip()


def _paths(pages: list[Data]) -> Iterator[str]:
    several = len({page["class"] for page in pages}) > 1
    seen: Counter[str] = Counter()
    for page in pages:
        folder = f"{_safe(page['class']) or 'Other'} reports/" if several else ""
        path = folder + file_name(page["name"])
        # Windows and macOS take two spellings that differ in case, or in how an accent is stored,
        # for one file.
        seen[same := unicodedata.normalize("NFC", path).casefold()] += 1
        yield path if seen[same] == 1 else f"{path.removesuffix('.pdf')} ({seen[same]}).pdf"


def _pages(material: Material) -> Iterator[Data]:
    charts = student_charts(material)
    rows: dict[str, list[Any]] = {student: [] for student in material.names.index}
    for row in with_when(material.status).itertuples():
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
                "skills": [_skill(row, charts.get((student, row.skill))) for row in labelled],
                "missing": [one_line(r.skill) for r in rows[student] if r.status == NOT_ASSESSED],
            }


def _skill(row: Any, chart: Data | None) -> Data:
    """From a row of current status. A skill that the teacher alone has labelled has no chart."""
    return {
        "name": one_line(row.skill),
        "mastered": row.status == MASTERED,
        "close": row.close_call,
        "teacher": row.overridden,
        "score": f"{row.n_correct} of {row.n_questions} right",
        "partly": row.n_part,
        "chart": chart,
    }
