"""Gradescope: one assignment's grades."""

from mldcm_core.data.numbers import number
from mldcm_core.data.text import folded, masked, where
from mldcm_core.importers.layouts import roles
from mldcm_core.importers.layouts.extract import (
    Extract,
    Question,
    file_title,
    no_scores,
    numbered,
    stack,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

EXPORT = "In Gradescope, open one assignment, choose Review Grades, then Download Grades."


def read(table: Table, interview: Interview) -> Extract | None:
    """One row a student, with questions headed like "1.2: Title (2.0 pts)"."""
    if table.find("sid") is None:
        return None
    if table.matching(r".+ - Max Points"):
        no_scores(table, "This is Gradescope's export of a whole course", EXPORT)
    if table.find("submission time", "submission id") is None:
        return None
    titles = table.matching(r"(\d[\d.]*)(?::\s*(.*?))?\s*\(([\d.,]+) pts?\)")
    if not titles:
        no_scores(table, "This Gradescope export has only totals", EXPORT)
    table = table.without_furniture()
    found = roles.recognise(table, roles.IDENTITY) | {"student": table.keys.index("sid")}
    more = {"class": table.named("sections", "section"), "date": table.named("submission time")}
    rows = roles.person_rows(table, found, **more)
    missing = where(table.named("status"), lambda status: folded(status) == "missing")
    rows["attempt"] = masked(numbered(rows, rows["date"]), missing)
    questions = [
        Question(title[1], masked(table.column(at), missing), title[3], title[2] or "")
        for at, title in titles.items()
        if number(title[3]) > 0
    ]
    title = file_title(table, "_scores").replace("_", " ")
    return Extract("Gradescope", stack(rows, questions), title)
