"""Any of the documents by name, for the command line and for Python."""

from collections.abc import Sequence
from pathlib import Path

from mldcm_core.errors import InputError, Problem
from mldcm_core.reports.printing.family import students_pdf, students_zip
from mldcm_core.reports.printing.groups import groups_pdf
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.saved import read_folder
from mldcm_core.reports.printing.summary import summary_pdf
from mldcm_core.results.view import GROUP_SIZE, View

KINDS = ("students", "summary", "groups")


def write_report(
    results: View | str | Path,
    out: str | Path,
    kind: str = "students",
    *,
    class_name: str | None = None,
    group: str | None = None,
    student: str | None = None,
    title: str = "",
    paper: str = "a4",
    group_size: int = GROUP_SIZE,
    skills: Sequence[str] = (),
) -> int:
    """Write a PDF, or a zip of one for each student, and return how many students it covers."""
    out = Path(out)
    _check(out, kind, student)
    if isinstance(results, View):
        material = Material.of(results, title)
    else:
        material = read_folder(Path(results), title)
    for column, value in (("class", class_name), ("group", group), ("student", student)):
        if value is not None:
            material = material.only(column, value)
    if kind == "summary":
        data = summary_pdf(material, paper)
    elif kind == "groups":
        data = groups_pdf(material, paper, group_size, skills)
    else:
        data = (students_zip if out.suffix.lower() == ".zip" else students_pdf)(material, paper)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    return len(material.names)


def _check(out: Path, kind: str, student: str | None) -> None:
    if kind not in KINDS:
        raise InputError([Problem(f'There is no report "{kind}".', f"Use {', '.join(KINDS)}.")])
    # This also keeps a slip of the keyboard from overwriting the results or the answers.
    endings = (".pdf", ".zip") if kind == "students" else (".pdf",)
    if out.suffix.lower() not in endings:
        remedy = f"Give a name that ends in {' or '.join(endings)}."
        raise InputError([Problem("The report cannot have this name.", remedy, str(out))])
    if student is not None and kind != "students":
        remedy = "Choose a class instead, or print that student's own page."
        raise InputError([Problem(f"One student has no {kind}.", remedy)])
