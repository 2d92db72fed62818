"""How many labels are expected to be wrong, at one cut and across all of them.

`p_mastery` is the chance that a student truly has the skill, so summing it over the students with
each label gives the expected table of labels against truth, whichever rule made the labels.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, Cuts, Rule

CUT_PERCENTS = range(5, 96)


def assessed(status: pd.DataFrame, skill: str | None = None) -> pd.DataFrame:
    """The rows that have a label, on one skill or on all."""
    labelled = status[status["status"] != NOT_ASSESSED]
    return labelled if skill is None else labelled[labelled["skill"] == skill]


def label_quality(labels: pd.DataFrame) -> dict[str, float]:
    """Expected wrong calls, and indices of agreement, of some labelled rows."""
    return (
        _indices(_expected(labels, (labels["status"] == MASTERED).to_numpy(int), 1))
        .iloc[0]
        .to_dict()
    )


def quality_across_cuts(labels: pd.DataFrame, rule: Rule) -> pd.DataFrame:
    """The same, with one row for each cut that could be applied to all the rows."""
    grid = np.array(CUT_PERCENTS) / 100
    cleared = np.searchsorted(grid, labels[Cuts(rule=rule).column].to_numpy(), side="right")
    return _indices(_expected(labels, cleared, len(grid))).assign(cut=grid)


def suggested_cut(labels: pd.DataFrame, rule: Rule, times_worse: float) -> float:
    """The cut of least expected harm, if moving on too early is `times_worse` than reteaching."""
    if rule == "mastery":
        # The two harms are equal where (1 − p) · times_worse = p.
        return round(times_worse / (1 + times_worse), 2)
    table = quality_across_cuts(labels, rule)
    return float(table["cut"][(times_worse * table["too_early"] + table["needless"]).idxmin()])


def distribution(labels: pd.DataFrame, rule: Rule) -> pd.DataFrame:
    """How many `mastered` and `not_yet` labels have a chance in each band from `low` to `high`."""
    edges = np.arange(0, 101, 5) / 100
    chance, mastered = labels[Cuts(rule=rule).column], labels["status"] == MASTERED
    return pd.DataFrame(
        {
            "low": edges[:-1],
            "high": edges[1:],
            "not_yet": np.histogram(chance[~mastered], edges)[0],
            "mastered": np.histogram(chance[mastered], edges)[0],
        }
    )


def _expected(labels: pd.DataFrame, cleared: NDArray[np.intp], cuts: int) -> NDArray[np.float64]:
    """Expected counts `[truth, label, skill, cut]`, from how many rising cuts each row clears."""
    k, skills = pd.factorize(labels["skill"])
    chance = labels["p_mastery"].to_numpy()
    shape = (len(skills), cuts + 1)
    cell = k * shape[1] + cleared
    counts = [np.bincount(cell, weight, shape[0] * shape[1]) for weight in (1 - chance, chance)]
    below = np.reshape(counts, (2, *shape)).cumsum(axis=-1)
    return np.stack([below[..., :-1], below[..., -1:] - below[..., :-1]], axis=1)


def _indices(counts: NDArray[np.float64]) -> pd.DataFrame:
    (true_no, too_early), (needless, true_yes) = pooled = counts.sum(axis=2)
    total = pooled.sum(axis=(0, 1))
    # Johnson and Sinharay (2018): two parallel forms agree with chance Σ π(α) Σ P(label | α)².
    agreeing = _ratio((counts**2).sum(axis=1), counts.sum(axis=1), 0).sum(axis=(0, 1))
    accuracy = _ratio(true_no + true_yes, total)
    by_luck = _ratio((pooled.sum(axis=0) * pooled.sum(axis=1)).sum(axis=0), total**2)
    return pd.DataFrame(
        {
            "labels": total.round(),
            "mastered": (too_early + true_yes).round(),
            "too_early": too_early,
            "needless": needless,
            "wrong": too_early + needless,
            "accuracy": accuracy,
            "consistency": _ratio(agreeing, total),
            "sensitivity": _ratio(true_yes, true_yes + needless),
            "specificity": _ratio(true_no, true_no + too_early),
            "kappa": _ratio(accuracy - by_luck, 1 - by_luck),
        }
    )


def _ratio(top: NDArray, bottom: NDArray, undefined: float = np.nan) -> NDArray[np.float64]:
    return np.divide(top, bottom, out=np.full(top.shape, float(undefined)), where=bottom > 0)
