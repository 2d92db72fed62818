"""What is printed: the exported tables of some students, from a fit or from a folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from mldcm_core.data.problems import quoted
from mldcm_core.data.setting_words import summary
from mldcm_core.data.text import folded
from mldcm_core.errors import InputError, Problem
from mldcm_core.reports.downloads import CURVES, Download
from mldcm_core.reports.printing.typeset import Data, one_line
from mldcm_core.results import tables
from mldcm_core.results.cuts import NOT_ASSESSED
from mldcm_core.results.readiness import taught
from mldcm_core.results.records import positions, with_when
from mldcm_core.results.selection import reading_order
from mldcm_core.results.view import View
from mldcm_core.results.words import day


@dataclass(frozen=True, eq=False)
class Material:
    names: pd.Series
    """What to call each student, by ID, in the order in which to list them."""
    status: pd.DataFrame
    """Their current status, with `overridden`."""
    taught: pd.MultiIndex
    """Each class and skill on which somebody has an answer, printed or not."""
    fetch: Callable[[Download, pd.Index], pd.DataFrame]
    """Another table. Curves are costly, so they need cover only the given students."""
    title: str
    model: str
    converged: bool
    stale: bool = False
    as_of: str | None = None
    group: str | None = None
    """The roster's group, when only its students are printed."""
    narrowed: bool = False
    """Whether shares of masters count more students than are printed."""

    @classmethod
    def of(cls, view: View, title: str = "") -> Self:
        def fetch(download: Download, students: pd.Index) -> pd.DataFrame:
            return tables.curves(view.fit, students) if download is CURVES else download.make(view)

        model = summary(view.fit.settings, view.fit.classroom)
        about = (view.fit.diagnostics.converged, view.stale, view.as_of, view.selection.group)
        return cls(view.names, view.status, taught(view), fetch, title, model, *about)

    def table(self, download: Download) -> pd.DataFrame:
        table = self.fetch(download, self.names.index)
        if "student" in table:
            table = table[positions(table["student"], self.names.index) >= 0]
        return with_when(table)

    def only(self, column: str, value: str) -> Self:
        """One `class`, one `group`, or one `student` by ID or else by name."""
        chosen = self.status[column] == value
        if column == "student" and not chosen.any():
            chosen = self.status["student"].isin(self._named(value))
        elif not chosen.any():
            alike = [each for each in self.status[column].unique() if folded(each) == folded(value)]
            chosen = self.status[column].isin(alike[:1])
        if not chosen.any():
            known = sorted(filter(None, self.status[column].unique()), key=reading_order)
            remedy = f"Choose from {quoted(known)}." if known else "The roster names none."
            raise InputError([Problem(f"There is no {column} {quoted([value])}.", remedy)])
        status = self.status[chosen]
        return replace(
            self,
            names=self.names[self.names.index.isin(status["student"].unique())],
            status=status,
            group=status[column].iloc[0] if column == "group" else self.group,
            narrowed=self.narrowed or not chosen.all(),
        )

    def classes(self) -> dict[str, pd.Index]:
        """Each class's students, in the order in which to print them."""
        theirs = self.status.groupby("student")["class"].first()[self.names.index]
        found = self.names.groupby(theirs).groups
        return {name: found[name] for name in sorted(found, key=reading_order)}

    def heading(self) -> Data:
        """What every page says at its top."""
        return {
            "title": one_line(self.title),
            "converged": self.converged,
            "stale": self.stale,
            "as_of": self.as_of and one_line(self.as_of),
        }

    def class_heading(self) -> Data:
        """The same, for pages that the teacher keeps."""
        labelled = with_when(self.status[self.status["status"] != NOT_ASSESSED])
        return self.heading() | {
            "group": self.group and one_line(self.group),
            "latest": day(labelled["when"].max()) if len(labelled) else None,
        }

    def _named(self, name: str) -> pd.Series:
        who = self.status.drop_duplicates("student")
        wanted = reading_order(one_line(name))
        students = who["student"][who["name"].map(reading_order) == wanted]
        if len(students) > 1:
            what = f"{len(students)} students are called {quoted([name])}."
            raise InputError([Problem(what, f"Give one of the IDs {quoted(students)}.")])
        return students
