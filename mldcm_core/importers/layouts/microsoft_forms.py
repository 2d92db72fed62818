"""Microsoft Forms quizzes: the Excel download."""

from mldcm_core.importers.layouts import forms
from mldcm_core.importers.layouts.extract import (
    Extract,
    file_title,
    no_scores,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

LAYOUT = "Microsoft Forms"
_COMPLETED, _EMAIL, _NAME = 2, 3, 4


def read(table: Table, interview: Interview) -> Extract | None:
    """Each question is a response, "Points - title" and "Feedback - title". No maximum is given."""
    parts = table.matching(r"([^\d-]{1,20}?)\s[-–]\s(.+)")
    titled = [
        at - 1
        for at, points in parts.items()
        if at + 1 in parts
        and points[1] != parts[at + 1][1]
        and table.headers[at - 1].casefold().startswith(points[2].casefold().rstrip("0123456789"))
    ]
    if not titled:
        if table.keys[:5] == ["id", "starttime", "completiontime", "email", "name"]:
            remedy = "Create it as a quiz in Microsoft Forms, so that questions carry points."
            no_scores(table, "This is a form's responses", remedy)
        return None
    table = table.without_furniture()
    scored = [at for at in titled if (table.column(at + 1) != "").any()]
    found = forms.asked_about(table, [at for at in titled if at not in scored])
    first = next(at for at, header in enumerate(table.headers) if header)
    completed, email, name = (
        first + place if (at := table.find(header)) is None else at
        for header, place in (("completion time", _COMPLETED), ("email", _EMAIL), ("name", _NAME))
    )
    if table.column(email).str.contains("@").any():
        found = {role: at for role, at in found.items() if not role.endswith("_name")}
        found |= {"email": email, "name": name}
    rows = forms.respondents(table, interview, found, table.column(completed))
    title = file_title(table, r"\(\d+-\d+\)")
    return Extract(LAYOUT, forms.scored_answers(table, rows, scored), title, lacks_maximum=True)
