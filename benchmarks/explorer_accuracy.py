"""Are the wrong calls that the cut-point explorer expects the ones that really happen?

python -m benchmarks.explorer_accuracy [--classes 20] [--seed 1000]
"""

import argparse
from collections.abc import Iterable

import pandas as pd

from mldcm_core.api import fit as fit_class
from mldcm_core.results.accuracy import assessed, label_quality
from mldcm_core.results.cuts import MASTERED, Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.tables import current_status
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.paper import simulate_paper

CUTS = (0.3, 0.5, 0.7, 0.9)
DESIGNS = {
    "28 students, 3 skills, 4 quizzes": lambda seed: simulate_classroom(28, 3, 4, seed),
    "112 students, 3 skills, 4 quizzes": lambda seed: simulate_classroom(112, 3, 4, seed),
    "the paper's design, 100 students, 3 occasions": lambda seed: simulate_paper(100, 3, seed),
}


def wrong_calls(classes: Iterable[tuple[Fit, pd.DataFrame]]) -> pd.DataFrame:
    """Expected and true wrong calls among current labels by cut, summed over (fit, truth) pairs."""
    rows = []
    for fit, truth in classes:
        for cut in CUTS:
            labels = assessed(current_status(fit, Cuts(cut)))
            labels = labels.merge(truth, on=["student", "assessment", "skill"], validate="1:1")
            expected, passed = label_quality(labels), labels["status"] == MASTERED
            rows.append(
                {
                    "cut": cut,
                    "labels": len(labels),
                    "too early, expected": expected["too_early"],
                    "too early, true": (passed & (labels["mastered"] == 0)).sum(),
                    "needless, expected": expected["needless"],
                    "needless, true": (~passed & (labels["mastered"] == 1)).sum(),
                }
            )
    table = pd.DataFrame(rows).groupby("cut").sum()
    for kind in ("expected", "true"):
        table[kind] = table[f"too early, {kind}"] + table[f"needless, {kind}"]
    return table.assign(**{"off by %": 100 * (table["expected"] / table["true"] - 1)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000)
    args = parser.parse_args()
    for name, simulate in DESIGNS.items():
        simulations = map(simulate, range(args.seed, args.seed + args.classes))
        table = wrong_calls((fit_class(each.classroom), each.truth) for each in simulations)
        print(f"\n{args.classes} classes: {name}\n{table.round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
