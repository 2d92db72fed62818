"""The Sheet linked to a Google Form: what each student answered, and a total."""

import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.importers.layouts import forms
from mldcm_core.importers.layouts.extract import (
    Extract,
    Question,
    distinct_items,
    file_title,
    stack,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

LAYOUT = "Google Forms responses sheet"
EXPORT = (
    "The scores are in the form's own download: in Google Forms, open Responses and choose "
    '"Download responses (.csv)".'
)


def read(table: Table, interview: Interview) -> Extract | None:
    """A time stamp, perhaps an e-mail address, the total, then one response a question."""
    total = table.find("score", "puntuación", "punktzahl", "pontuação", "punteggio")
    stamp = table.find(
        "timestamp", "horodateur", "marca temporal", "zeitstempel", "carimbo de data/hora"
    )
    if stamp != 0 or total not in (1, 2) or table.find("item", "question") is not None:
        return None
    table = table.without_furniture()
    if read_dates(table.column(stamp)).unreadable.all():
        return None
    rest = [at for at, header in enumerate(table.headers) if header and at not in (stamp, total)]
    # Without points to tell them apart, only a short title is taken to ask who is answering.
    found = forms.asked_about(table, [at for at in rest if len(table.headers[at].split()) <= 4])
    others = (table.column(at) for at in rest if at not in found.values())
    if len(table.body) and all(cells.isin(["", "0", "1"]).all() for cells in others):
        return None  # Someone has marked it by hand.
    rows = forms.respondents(table, interview, found, table.column(stamp))
    if rows is None:
        return Extract(LAYOUT, pd.DataFrame())
    personal = interview.queries[-1].suggested.values()
    asked = [at for at in rest if table.labels[at] not in personal]
    items = distinct_items([table.headers[at] for at in asked])
    questions = [
        Question(item, text=table.headers[at], response=table.column(at), unscored="1")
        for item, at in zip(items, asked, strict=True)
    ]
    title = file_title(table, r"\(Responses\)( - .*)?")
    return Extract(LAYOUT, stack(rows, questions), title, other_export=EXPORT)
