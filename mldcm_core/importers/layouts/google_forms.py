"""Google Forms quizzes: the CSV download, in any language."""

import re

from mldcm_core.data.text import where
from mldcm_core.importers.layouts import forms
from mldcm_core.importers.layouts.extract import (
    Extract,
    file_title,
    no_scores,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

LAYOUT = "Google Forms"
_WORTH_POINTS = re.compile(r".+/ *(?!0+([.,]0+)?$)[\d.,]+")


def read(table: Table, interview: Interview) -> Extract | None:
    """Each question is a response, a score such as "1.00 / 2", and feedback."""
    bracketed = {at: match[1].strip() for at, match in table.matching(r"(.*)\[.+\]").items()}
    titled = [
        at - 1
        for at, title in bracketed.items()
        if at and title == table.headers[at - 1] == bracketed.get(at + 1)
    ]
    if not titled:
        return None
    table = table.without_furniture()
    scored = [at for at in titled if where(table.column(at + 1), _WORTH_POINTS.fullmatch).any()]
    if not scored and len(table.body):
        remedy = "Give each question points in the form's answer key, and download it again."
        no_scores(table, "This form's questions are worth no points", remedy)
    found = forms.asked_about(table, [at for at in titled if at not in scored])
    first = next(at for at, header in enumerate(table.headers) if header)
    for at in range(first + 1, titled[0]):
        if table.column(at).str.contains("@").any():
            found["email"] = at
    rows = forms.respondents(table, interview, found, table.column(first))
    return Extract(LAYOUT, forms.scored_answers(table, rows, scored), file_title(table))
