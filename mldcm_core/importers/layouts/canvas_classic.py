"""Canvas classic quizzes: the Student Analysis report."""

from mldcm_core.data.numbers import number
from mldcm_core.importers.layouts.extract import (
    Extract,
    Question,
    file_title,
    no_scores,
    numbered,
    people,
    stack,
)
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

EXPORT = "In Canvas, open the quiz's statistics or reports and download Student Analysis."


def read(table: Table, interview: Interview) -> Extract | None:
    """Each question is a response column, then a points column headed by its maximum."""
    if table.find("current score") is not None and table.find("sis login id") is not None:
        no_scores(table, "This is Canvas's gradebook", EXPORT)
    titles = {
        position: title
        for position, title in table.matching(r"(\d+):(?: (.*))?").items()
        if position + 1 < len(table.headers) and number(table.headers[position + 1]) >= 0
    }
    if not titles:
        return None
    table = table.without_furniture()
    lead = min(titles)
    # Translated labels keep their places: name and ID first, the time last or before the attempt.
    translated = table.find("submitted") is None
    counts_attempts = table.column(lead - 1).str.fullmatch(r"\d+").all()
    when = lead - 1 - counts_attempts if translated else table.find("submitted")
    ids = [table.find("sis_id"), table.find("id")]
    if not translated and ids == [None, None] and table.find("name") is None:
        no_scores(table, "This is an anonymous survey", "Export a graded quiz instead.")
    name = table.column(0) if translated else table.named("name")
    details = {"name": name, "class": table.named("section"), "date": table.column(when)}
    rows = people(table, [1] if ids == [None, None] and translated else ids, **details)
    attempt = lead - 1 if translated and counts_attempts else table.find("attempt")
    rows["attempt"] = numbered(rows, rows["date"]) if attempt is None else table.column(attempt)
    questions = [
        Question(title[1], table.column(at + 1), table.headers[at + 1], title[2] or "")
        for at, title in titles.items()
        if number(table.headers[at + 1]) > 0
    ]
    title = file_title(table, "(Quiz |Survey )?Student Analysis Report")
    return Extract("Canvas quiz", stack(rows, questions), title)
