"""How far ahead a curve may be drawn."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from mldcm_core.results.fit import Fit
from mldcm_core.results.records import spans

HORIZON_SHARE = 0.5
HORIZON_DAYS = 56
HORIZON_RULE = (
    f"A forecast reaches past a skill's last assessment by at most {HORIZON_SHARE:.0%} of the time "
    f"that its assessments span, and never by more than {HORIZON_DAYS // 7} weeks."
)


def horizons(fit: Fit) -> pd.Series:
    """The last time that can be forecast, for each skill that can be forecast at all."""
    span = spans(fit).query("grows")
    reach = HORIZON_SHARE * (span["end"] - span["start"])
    if fit.classroom.dated:
        reach = np.floor(reach.clip(upper=HORIZON_DAYS))
    return (span["end"] + reach)[reach > 0]


def forecast_range(fit: Fit) -> tuple[float, float] | None:
    """The first and last time to which some skill can be forecast."""
    reach = horizons(fit)
    return (spans(fit)["end"][reach.index].min(), reach.max()) if len(reach) else None


def assumption(fit: Fit) -> str:
    """What a forecast takes for granted, as the end of a sentence."""
    if fit.classroom.lessons is None:
        return "if things go on as they have"
    return "with only the hours of teaching that you listed"


def within_reach(fit: Fit, time: float) -> list[str]:
    """The skills that can be forecast to this time."""
    reach = horizons(fit)
    return list(reach.index[(spans(fit)["end"][reach.index] <= time) & (time <= reach)])


def planning_horizon(fit: Fit, skills: Collection[str] = ()) -> float:
    """The furthest time to which all of the most recently assessed skills can be forecast.

    NaN when none of `skills`, or of all skills by default, can be.
    """
    reach = horizons(fit)
    reach = reach[reach.index.isin(skills)] if skills else reach
    end = spans(fit)["end"][reach.index]
    return float(reach[end == end.max()].min())
