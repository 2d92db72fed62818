"""A typed table with no quiz column, in which a student has answers on several days."""

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.problems import ROW, counted
from mldcm_core.data.text import combine, from_codes, relabel
from mldcm_core.importers.layouts.extract import sheet_title
from mldcm_core.importers.options import Interview
from mldcm_core.importers.table import Table

_CHOICES = {"retakes": "One quiz, taken again", "quizzes": "A different quiz on each day"}


def with_quizzes(rows: pd.DataFrame, table: Table, interview: Interview) -> pd.DataFrame:
    """The rows, with an assessment for each day if the user says that they are different quizzes.

    Read as retakes, different quizzes would share their questions and show no growth.
    """
    if "assessment" in rows or "attempt" in rows or not ("date" in rows or "time" in rows):
        return rows
    day = _days(rows["date"], interview) if "date" in rows else rows["time"]
    _, first = combine(rows["student"], day)
    sittings = rows.iloc[first][((day != "") & (rows["student"] != "")).to_numpy()[first]]
    again = sittings[sittings["student"].duplicated()]
    if again.empty:
        return rows
    text = (
        f"No column names the quiz, and there are answers on more than one day for "
        f"{counted(again['student'].nunique(), 'student')}. Is it one quiz, or one on each day?"
    )
    reply = interview.choose("several_days", text, _CHOICES, required=True)
    interview.point_at(again[ROW].tolist())
    if reply != ["quizzes"]:
        return rows
    title = sheet_title(table)
    return rows.assign(assessment=relabel(day, lambda label: f"{title} {label}".strip()))


def _days(column: pd.Series, interview: Interview) -> pd.Series:
    """Each row's day in one spelling; "" where it has none."""
    dates = read_dates(column)
    if dates.ambiguous.any():
        dates = read_dates(column, interview.options.day_first)
    number, first = combine(pd.Series(dates.day))
    labels = (
        "" if np.isnan(day) else text if unsure else str(np.datetime64(int(day), "D"))
        for day, text, unsure in zip(
            dates.day[first], column.iloc[first], dates.ambiguous[first], strict=True
        )
    )
    return from_codes(number, labels, column.index)
