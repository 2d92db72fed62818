"""Are the students listed as slipping those who lost a skill?

python -m benchmarks.slipping [--classes 5] [--seed 82000]

In each simulated class a tenth of those who have a skill at the second of four quizzes lose it for
good. The others keep it, but for the simulator's one-day lapses.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.settings import RESULTS, show
from mldcm_core.api import fit as fit_class
from mldcm_core.results.outlook import maybe_slipping, slipping
from mldcm_core.results.overrides import CELL
from mldcm_core.results.view import View
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate
from mldcm_core.study.simulation import Simulation

LOSING, LATER = 0.1, ["Quiz 3", "Quiz 4"]


def with_losses(simulation: Simulation, seed: int) -> tuple[Simulation, pd.DataFrame]:
    """Also the `student, skill` of each loss."""
    rng, truth = np.random.default_rng(seed), simulation.truth
    held = truth.query("assessment == 'Quiz 2' and mastered == 1")
    losses = held.sample(frac=LOSING, random_state=rng)[CELL]

    def lost(table: pd.DataFrame) -> pd.Series:
        theirs = pd.MultiIndex.from_frame(table[CELL]).isin(pd.MultiIndex.from_frame(losses))
        return theirs & table["assessment"].isin(LATER)

    answers = simulation.answers.merge(simulation.questions, "left", "item")
    guesses = (rng.random(len(answers)) < expit(answers["without"])).astype(int)
    changed = replace(
        simulation,
        answers=simulation.answers.assign(score=answers["score"].mask(lost(answers), guesses)),
        truth=truth.assign(mastered=truth["mastered"].mask(lost(truth), 0)),
    )
    return changed, losses


def slips(seed: int) -> dict[str, int]:
    simulation, losses = with_losses(simulate_classroom(112, 3, 4, seed), seed)
    view = View(fit_class(simulation.classroom))
    truth = simulation.truth.set_index([*CELL, "assessment"])["mastered"]
    counts = {"lasting losses": len(losses)}
    for name, listed in {"slipping": slipping(view), "too early": maybe_slipping(view)}.items():
        had, has = (
            listed.join(truth, on=[*CELL, at])["mastered"]
            for at in ("assessment_before", "assessment")
        )
        counts |= {
            f"{name}: listed": len(listed),
            f"{name}: truly slipped": int((had > has).sum()),
            f"{name}: lasting losses": len(losses.merge(listed)),
        }
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=5)
    parser.add_argument("--seed", type=int, default=82000)
    args = parser.parse_args()
    cases = [{"seed": args.seed + n} for n in range(args.classes)]
    table = replicate(RESULTS / "slipping.jsonl", cases, slips).drop(columns="seed")
    show(f"{args.classes} classes of 112 students, 3 skills, 4 quizzes", table.sum(), 0)


if __name__ == "__main__":
    main()
