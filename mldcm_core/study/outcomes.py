"""The study's tables. Unlike the paper's, they keep replications that did not converge."""

from itertools import combinations

import pandas as pd

from mldcm_core.study.experiment import FACTORS, LONG_COURSE
from mldcm_core.study.metrics import calibration_error

_OUTCOMES = r"^(bias|mse|coverage|kappa|brier|masters|non_masters)_"


def outcome_tables(replications: pd.DataFrame) -> dict[str, pd.DataFrame]:
    factors = list(FACTORS)
    outcomes = list(replications.filter(regex=_OUTCOMES))
    conditions = replications.groupby(factors)
    summary = conditions[["converged", *outcomes]].mean()
    summary.insert(0, "replications", conditions.size())
    summary["calibration_error"] = conditions["bins"].agg(
        lambda bins: calibration_error(list(bins))
    )
    occasions = replications[[*factors, "by_occasion"]].explode("by_occasion", ignore_index=True)
    occasions = occasions[factors].join(pd.DataFrame(list(occasions["by_occasion"])))
    crossed = replications[replications["occasions"] != LONG_COURSE["occasions"]]
    return {
        "conditions": summary.reset_index(),
        "occasions": occasions.groupby([*factors, "occasion"]).mean().reset_index(),
        "effects": partial_eta_squared(crossed, factors, outcomes).reset_index(),
    }


def partial_eta_squared(
    table: pd.DataFrame, factors: list[str], outcomes: list[str]
) -> pd.DataFrame:
    """For each main effect and interaction of a balanced design, one row of the outcomes' η²p."""
    left = table[outcomes] - table[outcomes].mean()
    squares = {}
    for order in range(1, len(factors) + 1):
        for term in combinations(factors, order):
            effect = left.groupby([table[factor] for factor in term]).transform("mean")
            squares[" × ".join(term)] = (effect**2).sum()
            left -= effect
    explained = pd.DataFrame(squares).T.rename_axis("effect")
    return explained / (explained + (left**2).sum())
