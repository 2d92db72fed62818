"""Results as they stood on an earlier day."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

import pandas as pd


@dataclass(frozen=True, eq=False)
class Snapshot:
    taken: datetime
    assessments: tuple[str, ...]
    converged: bool
    load_sittings: Callable[[], pd.DataFrame] = field(repr=False)

    @cached_property
    def sittings(self) -> pd.DataFrame:
        """That day's `Fit.sittings`."""
        return self.load_sittings()
