"""Canvas New Quizzes: the Student Analysis report."""

from mldcm_core.data.text import folded, masked, where
from mldcm_core.importers.layouts.extract import Extract, Question, file_title, people, stack
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table


def read(table: Table, interview: Interview) -> Extract | None:
    """Each question is five columns: its ID, its type, the response, the points and a status."""
    starts = [
        at
        for at, key in enumerate(table.keys)
        if key == "itemid" and table.keys[at + 3 : at + 4] == ["earnedpoints"]
    ]
    if not starts:
        return None
    table = table.without_furniture()
    details = {
        "name": table.named("name"),
        "class": table.named("section names"),
        "date": table.named("submitted"),
        "attempt": table.named("attempt"),
    }
    rows = people(table, [table.find("sis id"), table.find("id")], **details)
    questions = []
    for at in starts:
        pending = where(table.column(at + 4), lambda status: folded(status) not in ("graded", ""))
        points = table.column(at + 3)
        if (pending := pending & where(points, lambda cell: not cell.strip("0.,"))).any():
            interview.findings.notes.append("Answers not yet marked Graded have no score.")
        questions.append(
            Question(table.column(at), masked(points, pending), text=table.headers[at + 2])
        )
    title = file_title(table, "Student Analysis Report")
    return Extract("Canvas New Quizzes", stack(rows, questions), title, lacks_maximum=True)
