"""The tables that the dashboard offers as files, for the students and the moment on screen."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from mldcm_core.reports.csv_file import to_csv
from mldcm_core.results import tables
from mldcm_core.results.groups import groups_table
from mldcm_core.results.names import conceal
from mldcm_core.results.outlook import slipping, unlikely_by
from mldcm_core.results.overview import status_grid
from mldcm_core.results.questions import questions
from mldcm_core.results.readiness import without_gaps
from mldcm_core.results.rechecks import rechecks
from mldcm_core.results.records import positions
from mldcm_core.results.trust import marked
from mldcm_core.results.view import View


@dataclass(frozen=True)
class Download:
    title: str
    file: str
    about: str
    make: Callable[[View], pd.DataFrame]
    optional: bool = False
    """Whether it is offered only when it has rows."""
    ranked: bool = False
    """Whether its order means something, and so stays when names are hidden."""

    def table(self, view: View) -> pd.DataFrame:
        table = self.make(view)
        if "student" in table:
            table = table[positions(table["student"], view.names.index) >= 0]
        table = conceal(view.fit, table, not self.ranked) if view.hide_names else table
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
    "One row a student, assessment and skill: the whole history, as the model labels it.",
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
    lambda view: tables.curves(view.fit, view.names.index),
)
PARAMETERS = Download(
    "Model parameters",
    "parameters.csv",
    "For a statistician: every shared parameter with its diagnostics.",
    lambda view: tables.parameters(view.fit),
)
GROUPS = Download(
    "Groups over time",
    "groups.csv",
    "The share of each group who had mastered each skill at each assessment.",
    lambda view: tables.groups(view.fit, view.selection),
    optional=True,
)
GROUP_DIFFERENCES = Download(
    "Group differences",
    "group_differences.csv",
    "How far each group is from the others at the start, at the end and in growth.",
    lambda view: tables.group_differences(view.fit, view.selection),
    optional=True,
)
SETTINGS = Download(
    "Settings",
    "settings.csv",
    "The model and the options that made these results.",
    lambda view: tables.settings(view.fit),
)
OVERRIDES = Download(
    "Your own labels",
    "overrides.csv",
    "Each label that you overrode, with your note and the model's label.",
    lambda view: view.status[view.status["overridden"]],
    optional=True,
)
RETEACHING = Download(
    "Reteaching groups",
    "reteaching_groups.csv",
    "The Plan page's groups, with the gaps that each shares.",
    groups_table,
    ranked=True,
)
RECHECKS = Download(
    "Rechecks",
    "rechecks.csv",
    "Each close call, and how many more questions would settle it.",
    rechecks,
    ranked=True,
)
READY = Download(
    "Ready to move on",
    "ready.csv",
    "Students with no gap, and anything to check before they move on.",
    without_gaps,
    ranked=True,
)
SLIPPING = Download(
    "Slipping",
    "slipping.csv",
    "Skills that a student very likely had earlier and lacks now.",
    slipping,
    ranked=True,
)
DOWNLOADS = (
    *(GRID, STATUS, SITTINGS, OVERRIDES, RETEACHING, RECHECKS, READY, SLIPPING),
    *(COHORT, GROWTH, GROUPS, GROUP_DIFFERENCES, QUESTIONS, CURVES, PARAMETERS, SETTINGS),
)


def unlikely(by: float) -> Download:
    about = "Gaps that the forecast leaves open at the chosen time."
    return Download(
        "Unlikely", "unlikely.csv", about, lambda view: unlikely_by(view, by), ranked=True
    )
