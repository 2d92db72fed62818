"""Is a copied question found, and are sound classes left alone by the checks of fit?

python -m benchmarks.trust_checks [--runs 20] [--seed 6000] [--students 28 112]
"""

import argparse

import pandas as pd

from mldcm_core.api import fit as fit_class
from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom
from mldcm_core.results.fit import Fit
from mldcm_core.results.pairs import question_pairs
from mldcm_core.results.predictive import question_shares, score_spreads
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.simulation import Simulation

COPIES = [("Q2.1", "Q2.2"), ("Q3.1", "Q3.5")]
"""The first pair shares a skill, and the second does not."""


def with_copies(simulation: Simulation) -> Classroom:
    answers = simulation.answers.copy()
    for original, copy in COPIES:
        scores = answers.loc[answers["item"] == original, "score"].to_numpy()
        answers.loc[answers["item"] == copy, "score"] = scores
    return build_classroom(answers, simulation.skill_map, simulation.roster)


def false_alarms(fit: Fit) -> dict[str, bool]:
    return {
        "sound: any pair linked": not question_pairs(fit).linked.empty,
        "sound: any spread off": score_spreads(fit)["off"].any(),
        "sound: any question off": question_shares(fit)["off"].any(),
    }


def finds(fit: Fit) -> dict[str, bool]:
    linked = question_pairs(fit).linked
    found = set(zip(linked["first"], linked["second"], strict=True))
    return {
        "copy within a skill found": COPIES[0] in found,
        "copy across skills found": COPIES[1] in found,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=6000)
    parser.add_argument("--students", type=int, nargs="+", default=[28, 112])
    args = parser.parse_args()
    counts = {}
    for students in args.students:
        classes = (simulate_classroom(students, 3, 4, args.seed + n) for n in range(args.runs))
        counts[f"{students} students"] = pd.DataFrame(
            false_alarms(fit_class(one.classroom)) | finds(fit_class(with_copies(one)))
            for one in classes
        ).sum()
    print(f"3 skills, 4 quizzes of 12 questions; classes out of {args.runs}")
    print(pd.DataFrame(counts).to_string())


if __name__ == "__main__":
    main()
