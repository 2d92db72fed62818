"""Does rechecking the suggested students remove more wrong calls than asking at random?

python -m benchmarks.rechecks [--seed 81000]

Each simulated class is fitted once. Extra questions are then new ones, drawn as the simulator draws
any question, and answered from each student's true mastery at their latest sitting. Nothing is
refitted: a label follows Bayes' rule from its `p_mastery` and the fit's usual question on the
skill, which for a suggested recheck is the same as applying its pass mark.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.settings import RESULTS, show
from mldcm_core.api import fit as fit_class
from mldcm_core.results.accuracy import assessed
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.rechecks import rechecks, usual_question
from mldcm_core.results.view import View
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate
from mldcm_core.study.simulation import Simulation

CUTS = (0.5, 0.8)
ROUNDS = 200
CLASSES = {28: 12, 112: 4}
"""How many classes there are of each size."""
RIVALS = ("scattered", "random students")
"""Single questions to random labels; and the suggested rechecks, each given to a random label."""


def wrong_calls(fit: Fit, simulation: Simulation, cut: float, seed: int) -> dict[str, float]:
    """How many there are at first, and how many each way of asking removes, on balance."""
    rng, view = np.random.default_rng(seed), View(fit, Cuts(cut))
    labels = assessed(view.status).merge(simulation.truth, on=["student", "assessment", "skill"])
    plan = labels[["student", "skill"]].merge(rechecks(view), "left")["questions"]
    suggested = plan.fillna(0).to_numpy(int)
    truth, before = labels["mastered"].to_numpy(int), logit(labels["p_mastery"].to_numpy())
    without, with_skill = usual_question(fit).loc[labels["skill"]].to_numpy().T
    weights = np.log([(1 - with_skill) / (1 - without), with_skill / without])
    questions = simulation.questions[["without", "with"]].to_numpy()

    def after(asked: np.ndarray) -> np.ndarray:
        label = np.arange(len(labels)).repeat(asked)
        chance = expit(questions[rng.integers(len(questions), size=len(label)), truth[label]])
        right = (rng.random(len(label)) < chance).astype(int)
        return before + np.bincount(label, weights[right, label], len(labels))

    def wrong(log_odds: np.ndarray) -> int:
        return int(((log_odds >= logit(cut)) != truth).sum())

    evenly = np.full(len(labels), 1 / len(labels))
    ways = {
        "suggested": lambda: suggested,
        "scattered": lambda: rng.multinomial(suggested.sum(), evenly),
        "random students": lambda: rng.permutation(suggested),
    }
    removed = {
        way: wrong(before) - np.mean([wrong(after(ask())) for _ in range(ROUNDS)])
        for way, ask in ways.items()
    }
    firm = np.abs(after(suggested) - logit(cut)) > np.log(3)
    return {
        "labels": len(labels),
        "wrong": wrong(before),
        "rechecks": (suggested > 0).sum(),
        "questions": suggested.sum(),
        "settled": firm[suggested > 0].sum(),
        **removed,
    }


def one_class(students: int, seed: int) -> dict[str, dict[str, float]]:
    simulation = simulate_classroom(students, 3, 4, seed)
    fit = fit_class(simulation.classroom)
    counts = {str(cut): wrong_calls(fit, simulation, cut, seed) for cut in CUTS}
    return pd.DataFrame(counts, dtype=float).to_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=81000)
    first = parser.parse_args().seed
    for students, number in CLASSES.items():
        cases = [{"students": students, "seed": first + n} for n in range(number)]
        runs = replicate(RESULTS / "rechecks.jsonl", cases, one_class)
        table = pd.DataFrame({cut: pd.DataFrame(list(runs[str(cut)])).sum() for cut in CUTS}).T
        for rival in RIVALS:
            table[f"times {rival}"] = table["suggested"] / table[rival]
        show(f"{number} classes of {students} students, 3 skills, 4 quizzes; by cut", table.T, 1)


if __name__ == "__main__":
    main()
