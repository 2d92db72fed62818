"""Whether a fit can be trusted, in plain words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mldcm_core.results.accuracy import assessed, label_quality
from mldcm_core.results.checks import CannotCheck
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import latest, records

PROVISIONAL = "Provisional: the fit did not converge."
OUT_OF_DATE = "Out of date: the class has changed since this fit."
FIRM_ACCURACY = 0.8
"""A skill whose labels are expected to be right less often than this rests on thin evidence."""


@dataclass(frozen=True)
class Verdict:
    converged: bool
    accuracy: float
    """The expected share of current labels that are right, at a cut of a half."""
    thin_skills: tuple[str, ...]

    @property
    def sound(self) -> bool:
        return self.converged and self.accuracy >= FIRM_ACCURACY

    @property
    def headline(self) -> str:
        if not self.converged:
            return "Provisional results"
        return "Results look sound" if self.sound else "Thin evidence so far"


@per_fit
def verdict(fit: Fit) -> Verdict:
    found = latest(fit)
    current = records(fit).iloc[found[found >= 0]]
    right = np.maximum(current["p_mastery"], 1 - current["p_mastery"])
    by_skill = right.groupby(current["skill"], sort=False).mean()
    thin = tuple(by_skill.index[by_skill < FIRM_ACCURACY])
    return Verdict(fit.diagnostics.converged, float(right.mean()), thin)


def reliability(status: pd.DataFrame) -> pd.DataFrame:
    """`label_quality` and `thin` for each skill that has labels, the least accurate first."""
    by_skill = assessed(status).groupby("skill", sort=False, observed=True)
    table = pd.DataFrame({skill: label_quality(labels) for skill, labels in by_skill}).T
    if table.empty:
        raise CannotCheck("No student has a label yet.")
    table = table.sort_values("accuracy", kind="stable")
    return table.assign(thin=table["accuracy"] < FIRM_ACCURACY)


def share_right(skills: pd.DataFrame) -> float:
    """Of all the labels in a `reliability` table."""
    return float(1 - skills["wrong"].sum() / skills["labels"].sum())


def export_warning(fit: Fit, stale: bool = False) -> str:
    """What every file made from this fit must say; usually nothing."""
    return " ".join([PROVISIONAL] * (not fit.diagnostics.converged) + [OUT_OF_DATE] * stale)


def marked(table: pd.DataFrame, fit: Fit, stale: bool = False) -> pd.DataFrame:
    """With any warning on every row, where no sort or filter can lose it."""
    warning = export_warning(fit, stale)
    return table.assign(warning=warning) if warning else table
