"""A fit together with the user's choices about how to look at it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mldcm_core.data.problems import quoted
from mldcm_core.errors import InputError, Problem
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.labels import current_status
from mldcm_core.results.names import display_names
from mldcm_core.results.overrides import no_overrides, with_overrides
from mldcm_core.results.selection import EVERYONE, Selection

GROUP_SIZE = 5


def focused(status: pd.DataFrame, focus: Sequence[str]) -> pd.DataFrame:
    """The rows of these skills; all of them when none is named."""
    if not focus or status.empty:
        return status
    skills = list(status["skill"].unique())
    if unknown := [skill for skill in focus if skill not in skills]:
        what = f"There is no skill called {quoted(unknown)}."
        raise InputError([Problem(what, f"Choose from {quoted(skills)}.")])
    return status[status["skill"].isin(focus)]


@dataclass(frozen=True, eq=False)
class View:
    """Screens and downloads are both made from one of these, which is why they agree."""

    fit: Fit
    cuts: Cuts = field(default_factory=Cuts)
    selection: Selection = EVERYONE
    as_of: str | None = None
    """The assessment to look back at; None for the latest results."""
    hide_names: bool = False
    stale: bool = False
    overrides: pd.DataFrame = field(default_factory=no_overrides)
    group_size: int = GROUP_SIZE
    """The most students in a reteaching group."""
    focus: tuple[str, ...] = ()
    """The skills to plan for; none means all."""

    @cached_property
    def model_status(self) -> pd.DataFrame:
        return current_status(self.fit, self.cuts, self.as_of, self.selection)

    @cached_property
    def status(self) -> pd.DataFrame:
        """The labels that count. Overrides speak of the present, so looking back shows none."""
        overrides = self.overrides if self.as_of is None else no_overrides()
        if self.hide_names:  # A note can name anyone.
            overrides = overrides.assign(note="")
        return with_overrides(self.fit, self.model_status, overrides)

    @cached_property
    def in_focus(self) -> pd.DataFrame:
        """The rows of `status` to plan for: still every student, each with the same skills."""
        return focused(self.status, self.focus)

    def cell(self, student: str, skill: str) -> pd.Series:
        """One row of `status`."""
        status = self.status
        return status[(status["student"] == student) & (status["skill"] == skill)].iloc[0]

    @cached_property
    def names(self) -> pd.Series:
        """What to call each selected student, by ID, in the order in which to list them."""
        names = display_names(self.fit, self.hide_names)
        chosen = self.fit.classroom.roster["student"][self.selection.mask(self.fit)]
        return names[pd.Index(chosen).get_indexer(names.index) >= 0]
