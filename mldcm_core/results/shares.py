"""The share of a class that has mastered each skill, and how that share changes.

Every share of one skill is over the same students, all who ever answered on it, so that dropout
and selective retests do not pass for growth. Changes are taken within each draw.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cuts import NOT_ASSESSED
from mldcm_core.results.fit import Fit
from mldcm_core.results.intervals import summarise, trend
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import (
    DECIMALS,
    ever_tested,
    occasions_sat,
    positions,
    significant,
    spans,
)
from mldcm_core.results.selection import EVERYONE, Selection

_DAYS = {"month": 365.25 / 12, "week": 7.0}


def periods(fit: Fit) -> dict[str, float]:
    """The stretches of time that rates are given for, and their lengths in the fit's time."""
    return _DAYS if fit.classroom.dated else {"unit": 1.0}


def period(fit: Fit) -> str:
    """The one to show. A fortnight's gain could come to more than 100 points a month."""
    if not fit.classroom.dated:
        return "unit"
    span = spans(fit).query("grows")
    return "week" if (span["end"] - span["start"] < _DAYS["month"]).any() else "month"


@per_fit
def share_draws(fit: Fit, selection: Selection) -> NDArray[np.float64]:
    """`[occasion, draw]`; NaN where nobody selected was ever tested on the skill."""
    counted = counted_students(fit, selection)
    shares = np.full((len(fit.occasions), 8 * fit.mastery_bits.shape[-1]), np.nan)
    for occasion, k in enumerate(positions(fit.occasions["skill"], fit.classroom.skills)):
        if counted[:, k].any():
            draws = np.unpackbits(fit.mastery_bits[occasion, counted[:, k]], axis=-1)
            shares[occasion] = draws.sum(axis=0, dtype=np.uint32) / len(draws)
    return shares


def counted_students(fit: Fit, selection: Selection) -> NDArray[np.bool_]:
    """`[student, skill]`"""
    return ever_tested(fit) & selection.mask(fit)[:, None]


def cohort(fit: Fit, selection: Selection = EVERYONE) -> pd.DataFrame:
    """One row per skill and assessment that any of the selected students sat."""
    occasions = occasions_sat(fit, selection)
    k = positions(occasions["skill"], fit.classroom.skills)
    when = fit.classroom.when(occasions["time"])
    shares = share_draws(fit, selection)[occasions["occasion"]]
    rates = pd.DataFrame(summarise(shares, "rate")).round(DECIMALS)
    table = pd.concat([occasions[["skill", "assessment"]], rates, when], axis=1)
    table["n_students"] = counted_students(fit, selection).sum(axis=0)[k]
    return table.iloc[np.argsort(k, kind="stable")].reset_index(drop=True)


def growth(fit: Fit, selection: Selection = EVERYONE) -> pd.DataFrame:
    """One row per skill: the change from its first assessment to its last; empty if tested once."""
    span = spans(fit, selection).query("grows")
    shares = share_draws(fit, selection)
    change = shares[span["last"]] - shares[span["first"]]
    pace = change / (span["end"] - span["start"]).to_numpy()[:, None]
    assessments = fit.occasions["assessment"].to_numpy()
    slopes = fit.parameters.set_index("name").reindex([f"gamma1[{s}]" for s in span.index])
    rates: dict[str, NDArray] = {}
    for name, length in periods(fit).items():
        rates |= summarise(pace * length, f"change_per_{name}")
    rates |= {
        "gamma1": slopes["mean"].to_numpy(),
        "gamma1_low": slopes["low"].to_numpy(),
        "gamma1_high": slopes["high"].to_numpy(),
    }
    table = pd.DataFrame(summarise(change, "change"), span.index).round(DECIMALS)
    table = table.assign(
        **pd.DataFrame(rates, span.index).apply(significant),
        first_assessment=assessments[span["first"]],
        last_assessment=assessments[span["last"]],
    ).reindex(fit.classroom.skills)
    students = counted_students(fit, selection).sum(axis=0)
    words = np.where(students, trend(table["change_low"], table["change_high"]), NOT_ASSESSED)
    return table.assign(trend=words, n_students=students).rename_axis("skill").reset_index()
