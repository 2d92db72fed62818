"""How well chances of mastery match a known truth. Calls are made at a cut of 0.5."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mldcm_core.results.fit import Fit
from mldcm_core.study.simulation import Simulation


def against_truth(fit: Fit, simulation: Simulation) -> pd.DataFrame:
    """The fit's sittings with the truth's columns; its curve is `p_curve_true`."""
    keys = ["student", "assessment", "skill"]
    return fit.sittings.merge(simulation.truth, on=keys, suffixes=("", "_true"))


def wrong_share(chance: ArrayLike, truth: ArrayLike) -> float:
    return float(np.mean((np.asarray(chance) >= 0.5) != np.asarray(truth)))


def kappa(chance: ArrayLike, truth: ArrayLike) -> float:
    called, masters = np.mean(np.asarray(chance) >= 0.5), np.mean(np.asarray(truth))
    wrong_by_luck = called * (1 - masters) + masters * (1 - called)
    return float(1 - wrong_share(chance, truth) / wrong_by_luck)


def brier(chance: ArrayLike, truth: ArrayLike) -> float:
    return float(np.mean((np.asarray(chance) - np.asarray(truth)) ** 2))


def log_loss(chance: ArrayLike, truth: ArrayLike) -> NDArray[np.float64]:
    """Of each prediction."""
    chance = np.asarray(chance, float)
    return -np.log(np.where(np.asarray(truth) == 1, chance, 1 - chance))


def calibration_bins(chance: ArrayLike, truth: ArrayLike) -> list[list[float]]:
    """For ten equal bins of the chance: the counts, and the sums of chance less truth."""
    chance = np.asarray(chance)
    bins = np.minimum(chance * 10, 9).astype(int)
    excess = np.bincount(bins, chance - np.asarray(truth), 10)
    return [np.bincount(bins, minlength=10).tolist(), excess.tolist()]


def calibration_error(bins: ArrayLike) -> float:
    """The expected calibration error over a list of `calibration_bins`, pooled."""
    counts, excess = np.sum(np.asarray(bins), axis=0)
    return float(np.abs(excess).sum() / counts.sum())
