"""Is a repeated question that gets easier flagged, and are steady ones left alone as skills grow?

python -m benchmarks.question_drift [--runs 6] [--students 112]
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.settings import RESULTS, show
from mldcm_core.api import fit as fit_class
from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom
from mldcm_core.results.drift import DRIFTS
from mldcm_core.results.questions import questions
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate

SHIFTS = (0.0, 1.0, 1.5)
"""In log-odds: about 0, 18 and 25 points."""
DRIFTER = "Repeated 1"


def plant(seed: int, students: int, shift: float) -> Classroom:
    """Half of each skill's questions are on every quiz. One is `shift` easier from the third."""
    simulation, rng = simulate_classroom(students, 3, 4, seed), np.random.default_rng([seed, 1])
    rows = simulation.answers.merge(simulation.questions).merge(simulation.truth)
    place = rows["item"].str.split(".").str[1].astype(int)
    repeated = place % 2 == 1
    logits = rows[["without", "with"]].groupby(place).transform("first")
    rows["item"] = rows["item"].mask(repeated, "Repeated " + place.astype(str))
    late = (rows["item"] == DRIFTER) & (rows["assessment"] >= "Quiz 3")
    chance = expit(logits["with"].where(rows["mastered"] == 1, logits["without"]) + shift * late)
    rows["score"] = rows["score"].mask(repeated, (rng.random(len(rows)) < chance) * 1)
    tags = rows[["item", "skill"]].drop_duplicates()
    return build_classroom(rows[simulation.answers.columns], tags, simulation.roster)


def outcome(seed: int, students: int, shift: float) -> dict[str, float]:
    table = questions(fit_class(plant(seed, students, shift))).set_index("item")
    flagged = table.loc[table["n_assessments"] > 1, "flag"] == DRIFTS
    steady = flagged.drop(DRIFTER) if shift else flagged
    return {"found": float(flagged[DRIFTER]) if shift else np.nan, "alarm": float(steady.any())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=6, help="for each size of drift")
    parser.add_argument("--students", type=int, default=112)
    args = parser.parse_args()
    cases = [
        {"seed": 7000 + len(SHIFTS) * run + kind, "students": args.students, "shift": shift}
        for run in range(args.runs)
        for kind, shift in enumerate(SHIFTS)
    ]
    runs: pd.DataFrame = replicate(RESULTS / "question_drift.jsonl", cases, outcome)
    counts = runs.groupby("shift")[["found", "alarm"]].sum(min_count=1)
    title = f"{args.students} students, 6 repeated questions; classes out of {args.runs}"
    show(title, counts.set_axis(["drift found", "any false alarm"], axis=1), 0)


if __name__ == "__main__":
    main()
