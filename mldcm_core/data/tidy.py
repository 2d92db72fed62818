"""The tidy table: finding its columns and giving them their types."""

import re

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.headers import find_columns
from mldcm_core.data.limits import MAX_STUDENTS, too_many_students
from mldcm_core.data.numbers import read_numbers, read_scores
from mldcm_core.data.problems import FILE, ROW, Findings, located, quoted
from mldcm_core.data.text import as_text, one_spelling, where

REQUIRED = ("student", "assessment", "item", "score")
OPTIONAL = ("date", "time", "max_score", "attempt", "name", "class", "group")
_BATCH = 500_000


def named_columns(answers: pd.DataFrame, findings: Findings) -> pd.DataFrame | None:
    """The tidy columns under their own names, without empty rows; None if some are missing."""
    answers = located(answers, "Answers")
    found = find_columns(answers.columns, (*REQUIRED, *OPTIONAL))
    missing = [name for name in REQUIRED if name not in found]
    if "date" not in found and "time" not in found:
        missing.append("date")
    if missing and len(answers):
        findings.add(
            answers,
            f"There is no column called {quoted(missing)}.",
            "The answers need student, assessment, date (or a numeric time), item and score.",
        )
        return None
    table = answers.iloc[:, list(found.values())].set_axis(list(found), axis=1)
    table[[FILE, ROW]] = answers[[FILE, ROW]]
    if "question" in answers and "item" in answers:
        table["question"] = answers["question"]
    for name in ("student", "assessment", "item", "question", "name", "class", "group"):
        if name in table:
            table[name] = as_text(table[name])
    if len(table) and (nobody := (table["student"] == "") & (table["item"] == "")).any():
        unscored = as_text(table["score"]) == ""
        table = table[~(nobody & unscored)].reset_index(drop=True)
    if table.empty:
        findings.add(answers, "There are no answers.", "Add a row for each student and question.")
        return None
    table["assessment"] = one_spelling(table["assessment"])
    return table


def check_student_count(students: pd.Series, file: str) -> None:
    """Refuse too many students as soon as they have been seen, however long the column."""
    seen: set[object] = set()
    for start in range(0, len(students), _BATCH) if len(students) > MAX_STUDENTS else ():
        seen.update(students.iloc[start : start + _BATCH].unique().tolist())
        if len(seen - {""}) > MAX_STUDENTS:
            raise too_many_students(file)


def check_identities(table: pd.DataFrame, findings: Findings) -> None:
    """Every answer says whose it is, and to what."""
    check_student_count(table["student"], str(table[FILE].iloc[0]))
    for name in ("student", "assessment", "item"):
        findings.flag(table, table[name] == "", f"The {name} is empty.", "Fill it in on every row.")
    findings.flag(
        table,
        where(table["student"], re.compile(r"(?s)(?=.*\n).*[,;\t]").match),
        "Several rows have run together: {}.",
        "Close or delete the quotation mark at the start of the cell.",
        "student",
    )


def typed_columns(table: pd.DataFrame, findings: Findings, day_first: bool | None) -> pd.DataFrame:
    """`score`, `max_score` and `attempt` as floats, and a `date` or else a numeric `time`."""
    typed = table.drop(columns=["date", "time"], errors="ignore")
    maximum = _numbers(table, "max_score", findings)
    findings.flag(table, maximum < 0, "The maximum is below zero.", "Give the question's points.")
    scores = read_scores(table["score"], maximum)
    findings.flag(
        table,
        scores.unreadable,
        "The score is not a number: {}.",
        "Give points, such as 0 or 1, or leave it empty if there is no score.",
        "score",
    )
    attempt = _numbers(table, "attempt", findings)
    if "attempt" in table:
        odd = (attempt < 1) | (attempt % 1 > 0) | (attempt > 10_000)
        findings.flag(table, odd, "The attempt is {}.", "Number attempts 1, 2, 3.", "attempt")
        attempt = np.where(odd, np.nan, attempt)
    for name, values in (
        ("score", scores.points),
        ("max_score", scores.maximum),
        ("attempt", attempt),
        typed_when(table, findings, day_first),
    ):
        typed[name] = pd.Series(values, table.index, copy=False)
    return typed


def _numbers(table: pd.DataFrame, name: str, findings: Findings) -> np.ndarray:
    if name not in table:
        return np.full(len(table), np.nan)
    values, unreadable = read_numbers(table[name])
    remedy = "Write it with digits and a decimal point alone, such as 2 or 1234.5."
    findings.flag(table, unreadable, f"The {name} is not a plain number: {{}}.", remedy, name)
    return values


def typed_when(
    table: pd.DataFrame, findings: Findings, day_first: bool | None
) -> tuple[str, np.ndarray]:
    """Whether the table has a "date" or a "time", and its values."""
    name = "date" if "date" in table else "time"
    if name == "date" and "time" in table and (as_text(table["date"]) == "").all():
        name = "time"
    if name not in table:
        return "date", np.full(len(table), np.datetime64("NaT", "s"))
    if name == "time":
        values, unreadable = read_numbers(table[name])
        if not (unreadable.any() and np.isnan(values).all()):
            values = _numbers(table, name, findings) if unreadable.any() else values
            return name, values
    dates = read_dates(table[name], day_first)
    findings.flag(
        table,
        dates.unreadable,
        "The date can't be read: {}.",
        'Write dates like 2026-10-05, or call the column "time" if it counts days or weeks.',
        name,
    )
    findings.flag(
        table,
        dates.ambiguous,
        "The day and the month could be either way round: {}.",
        "Say which comes first, or write dates like 2026-10-05.",
        name,
        option="day_first",
    )
    seconds = np.where(dates.ambiguous, np.nan, dates.day) * 86400 + dates.seconds
    return "date", seconds.astype("datetime64[s]")
