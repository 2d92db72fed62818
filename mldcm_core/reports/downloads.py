"""The tables that the dashboard offers as files, for the students and the moment on screen."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from mldcm_core.reports.csv_file import to_csv
from mldcm_core.results import tables
from mldcm_core.results.names import conceal
from mldcm_core.results.overview import status_grid
from mldcm_core.results.questions import questions
from mldcm_core.results.records import positions
from mldcm_core.results.trust import marked
from mldcm_core.results.view import View


@dataclass(frozen=True)
class Download:
    title: str
    file: str
    about: str
    make: Callable[[View], pd.DataFrame]

    def table(self, view: View) -> pd.DataFrame:
        table = self.make(view)
        if "student" in table:
            table = table[positions(table["student"], view.names.index) >= 0]
        table = conceal(view.fit, table) if view.hide_names else table
        return marked(table, view.fit, view.stale)

    def csv(self, view: View) -> bytes:
        return to_csv(self.table(view))


GRID = Download(
    "Skills grid",
    "grid.csv",
    "One row a student and one column a skill, as on the Class page.",
    lambda view: status_grid(view.status),
)
STATUS = Download(
    "Current status",
    "current_status.csv",
    "One row a student and skill, with the date and score behind the label.",
    lambda view: view.status,
)
SITTINGS = Download(
    "Every sitting",
    "classifications.csv",
    "One row a student, assessment and skill: the whole history.",
    lambda view: tables.classifications(view.fit, view.cuts),
)
COHORT = Download(
    "Class over time",
    "cohort.csv",
    "The share who had mastered each skill at each assessment.",
    lambda view: tables.cohort(view.fit, view.selection),
)
GROWTH = Download(
    "Growth",
    "growth.csv",
    "How much each skill's share changed, in all and per month or unit of time.",
    lambda view: tables.growth(view.fit, view.selection),
)
QUESTIONS = Download(
    "Questions",
    "questions.csv",
    "The chance of a right answer with and without the skill, and any flag.",
    lambda view: questions(view.fit),
)
CURVES = Download(
    "Student curves",
    "curves.csv",
    "Points along each student's curve, for drawing your own charts.",
    lambda view: tables.curves(view.fit),
)
PARAMETERS = Download(
    "Model parameters",
    "parameters.csv",
    "For a statistician: every shared parameter with its diagnostics.",
    lambda view: tables.parameters(view.fit),
)
DOWNLOADS = (GRID, STATUS, SITTINGS, COHORT, GROWTH, QUESTIONS, CURVES, PARAMETERS)
