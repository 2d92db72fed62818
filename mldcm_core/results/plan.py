"""All that the Plan page shows, as tables."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from mldcm_core.errors import InputError, Problem
from mldcm_core.results.forecast import HORIZON_RULE, planning_horizon, within_reach
from mldcm_core.results.groups import groups_table
from mldcm_core.results.outlook import slipping, unlikely_by
from mldcm_core.results.readiness import without_gaps
from mldcm_core.results.rechecks import rechecks
from mldcm_core.results.view import View


@dataclass(frozen=True, eq=False)
class Plan:
    groups: pd.DataFrame
    ready: pd.DataFrame
    slipping: pd.DataFrame
    unlikely: pd.DataFrame
    rechecks: pd.DataFrame

    @classmethod
    def of(cls, view: View, by: float | None = None) -> Self:
        """`by` is the time to forecast to; by default as far as the latest skills can be."""
        if by is None:
            by = planning_horizon(view.fit, view.focus)
        elif not view.in_focus["skill"].isin(within_reach(view.fit, by)).any():
            raise InputError([Problem("No skill can be forecast to that time.", HORIZON_RULE)])
        return cls(
            groups_table(view),
            without_gaps(view),
            slipping(view),
            unlikely_by(view, by),
            rechecks(view),
        )
