"""A fit together with the user's choices about how to look at it."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.labels import current_status
from mldcm_core.results.names import display_names
from mldcm_core.results.selection import EVERYONE, Selection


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

    @cached_property
    def status(self) -> pd.DataFrame:
        return current_status(self.fit, self.cuts, self.as_of, self.selection)

    @cached_property
    def names(self) -> pd.Series:
        """What to call each selected student, by ID, in the order in which to list them."""
        names = display_names(self.fit, self.hide_names)
        chosen = self.fit.classroom.roster["student"][self.selection.mask(self.fit)]
        return names[pd.Index(chosen).get_indexer(names.index) >= 0]
