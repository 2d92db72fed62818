"""The paper's simulation study: its conditions, and what is recorded of one replication."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from mldcm_core import api
from mldcm_core.results.fit import Fit
from mldcm_core.study import metrics
from mldcm_core.study.ledger import Record, replicate
from mldcm_core.study.paper import simulate_paper

FACTORS = {
    "students": (100, 200, 300),
    "even_growth": (True, False),
    "equal_correlations": (True, False),
    "occasions": (3, 5),
}
LONG_COURSE = {"students": 200, "even_growth": True, "equal_correlations": True, "occasions": 10}
CONDITIONS = [
    *(dict(zip(FACTORS, levels, strict=True)) for levels in product(*FACTORS.values())),
    LONG_COURSE,
]
RULES = {"curve": "p_curve", "mastery": "p_mastery"}
"""The paper's rule, and ours."""
_FAMILIES = {
    "lambda_intercept": r"lambda\[.*,intercept\]",
    "lambda_main": r"lambda\[.*,A\d\]",
    "lambda_interaction": r"lambda\[.*\*.*\]",
    "gamma0": r"gamma0.*",
    "gamma1": r"gamma1.*",
    "G_start_variance": r"G\[(start:..),\1\]",
    "G_growth_variance": r"G\[(growth:..),\1\]",
    "G_covariance": r"G\[(.*),(?!\1).*\]",
}


def run_study(
    folder: Path, replications: int, seed: int = 0, conditions: list[Record] = CONDITIONS
) -> pd.DataFrame:
    """One row a replication. Conditions take turns, so a run cut short is still balanced."""
    cases = [
        condition | {"replication": number, "seed": seed}
        for number in range(replications)
        for condition in conditions
    ]
    return replicate(folder / "replications.jsonl", cases, _replication)


def _replication(replication: int, seed: int, **condition: int) -> Record:
    own = int(np.random.SeedSequence([seed, replication, *condition.values()]).generate_state(1)[0])
    simulation = simulate_paper(seed=own, **condition)  # type: ignore[arg-type]
    fit = api.fit(simulation.classroom, own)
    calls = metrics.against_truth(fit, simulation)
    calls["occasion"] = calls["assessment"].str[1:].astype(int)
    return {
        "converged": fit.diagnostics.converged,
        "max_r_hat": fit.diagnostics.max_r_hat,
        "draws": fit.diagnostics.draws,
        "bins": metrics.calibration_bins(calls["p_mastery"], calls["mastered"]),
        "by_occasion": [
            _classification(part) | {"occasion": occasion}
            for occasion, part in calls.groupby("occasion")
        ],
        **_classification(calls),
        **_recovery(fit, pd.Series(simulation.parameters)),
        "coverage_change": _change_coverage(fit, calls),
    }


def _classification(calls: pd.DataFrame) -> Record:
    truth = calls["mastered"]
    record = {"bias_probability": (calls["p_curve"] - calls["p_curve_true"]).mean()}
    for rule, column in RULES.items():
        called = calls[column] >= 0.5
        record |= {
            f"masters_found_{rule}": called[truth == 1].mean(),
            f"non_masters_found_{rule}": 1 - called[truth == 0].mean(),
            f"kappa_{rule}": metrics.kappa(called, truth),
            f"brier_{rule}": metrics.brier(calls[column], truth),
        }
    return record


def _recovery(fit: Fit, truth: pd.Series) -> Record:
    table = fit.parameters.set_index("name").loc[truth.index]
    error, covered = table["mean"] - truth, truth.between(table["low"], table["high"])
    record: Record = {}
    for family, pattern in _FAMILIES.items():
        members = truth.index.astype(object).str.fullmatch(pattern)
        record |= {
            f"bias_{family}": error[members].mean(),
            f"mse_{family}": (error[members] ** 2).mean(),
            f"coverage_{family}": covered[members].mean(),
        }
    return record


def _change_coverage(fit: Fit, calls: pd.DataFrame) -> float:
    """Of the change in the share of masters, which is what teachers are shown as growth."""
    shares = calls.pivot_table("mastered", "skill", "occasion")
    change = (shares.iloc[:, -1] - shares.iloc[:, 0]).round(4)
    growth = api.growth(fit).set_index("skill")
    return float(change.between(growth["change_low"], growth["change_high"]).mean())
