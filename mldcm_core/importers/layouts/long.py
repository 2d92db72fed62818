"""Any table with a row for each answer. With an assessment column it is the tidy table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mldcm_core.data.headers import find_columns
from mldcm_core.data.numbers import number
from mldcm_core.data.problems import ROW, counted, quoted
from mldcm_core.data.questions import LINKED, question_name
from mldcm_core.data.text import combine, constant, from_codes, is_summary, is_total, where
from mldcm_core.importers.layouts import days, roles
from mldcm_core.importers.layouts.extract import Extract
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_COPIED = ("assessment", "date", "time", "attempt", "item", "score", "max_score")


def read(table: Table, interview: Interview, found: Mapping[str, int]) -> Extract:
    if not interview.options.columns:
        found = _by_contents(table, found, interview)
    roles.offer(table, interview, roles.ROLES, found)
    copied = {role: table.column(found[role]) for role in _COPIED if role in found}
    answers = roles.person_rows(table, found, **copied)
    spare = ["" if at in found.values() else header for at, header in enumerate(table.headers)]
    if "score" not in found:
        response = table.column(found["response"])
        key = find_columns(spare, ["key"]).get("key")
        if key is None and where(response, lambda cell: not cell or number(cell) in (0, 1)).all():
            answers["score"] = response
        else:
            answers["score"], answers["unscored"] = (constant(v, answers.index) for v in ("", "1"))
            answers["response"], answers["key"] = response, table.column(key)
    wording = table.find("question", "question text", "text")
    if wording is not None and spare[wording]:
        answers["text"] = table.column(wording)
        if "assessment" in answers:
            _keep_question_names(answers)
    unasked = (answers["item"] == "").to_numpy()
    loose = unasked & (answers["score"] == "").to_numpy()
    loose |= where(answers["item"], is_total) | (unasked & where(answers["student"], is_summary))
    if "assessment" in answers:
        loose |= unasked & ((answers["student"] == "") & (answers["assessment"] == "")).to_numpy()
    if loose.any():
        rows = ", ".join(map(str, answers.loc[loose, ROW].head(5)))
        interview.findings.notes.append(
            f"Left out {counted(loose.sum(), 'row')} of totals or remarks ({rows})."
        )
        answers = answers[~loose]
    answers = days.with_quizzes(answers, table, interview)
    return Extract(
        "Table with a row for each answer",
        answers.reset_index(drop=True),
        generic=True,
        one_row_each=False,
        shared_items="assessment" in found,
    )


def _by_contents(table: Table, found: Mapping[str, int], interview: Interview) -> dict[str, int]:
    """Overrule two headers that mislead: an "id" of the row, and "points" that are on offer."""
    found, top = dict(found), table.top(2000)
    person = [at for role, at in found.items() if role in roles.IDENTITY and role != "student"]
    numbers_rows = found.get("student", -1) == table.find("id") and top.named("id").is_unique
    if numbers_rows and person and top.body[person].duplicated().mean() > 0.3:
        del found["student"]
    marks = table.find("correct", "is correct", "result", "outcome")
    if marks is not None and found.get("score", marks) != marks:
        item = table.column(found["item"])
        worth, earned = (len(combine(item, table.column(at))[1]) for at in (found["score"], marks))
        if worth == item.nunique() < earned:
            found["score"] = marks
            interview.findings.notes.append(f"Scores are from {quoted([table.headers[marks]])}.")
    return found


def _keep_question_names(answers: pd.DataFrame) -> None:
    """A table that mldcm printed names its questions, so that two quizzes' Q1 stay two."""
    position, first = combine(answers["assessment"], answers["item"], answers["text"])
    triples = answers[["assessment", "item", "text"]].iloc[first].itertuples(index=False)
    own = np.array(
        [question_name(quiz, item) in text.split(LINKED) for quiz, item, text in triples]
    )
    if own.any():
        names = answers["text"].iloc[first].astype("str")
        answers["question"] = from_codes(position, names.where(own, ""), answers.index)
        answers["text"] = from_codes(position, names.mask(own, ""), answers.index)
