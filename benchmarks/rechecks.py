"""Does rechecking the suggested students remove more wrong calls than asking at random?

python -m benchmarks.rechecks [--classes 12] [--seed 81000]

Each simulated class is fitted once. Extra questions are then new ones, drawn as the simulator draws
any question, and answered from each student's true mastery at their latest sitting. Nothing is
refitted: a label follows Bayes' rule from its `p_mastery` and the fit's usual question on the
skill, which for a suggested recheck is the same as applying its pass mark.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from mldcm_core.api import fit as fit_class
from mldcm_core.results.accuracy import assessed
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.outlook import slipping
from mldcm_core.results.rechecks import rechecks, usual_question
from mldcm_core.results.view import View
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.simulation import Simulation

CUTS = (0.5, 0.8)
ROUNDS = 200
DESIGNS = {"28 students": (28, 3, 4), "112 students": (112, 3, 4)}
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


def slips(fit: Fit, simulation: Simulation) -> dict[str, int]:
    """How many are listed as slipping, and how many of those truly lost the skill."""
    listed = slipping(View(fit))
    truth = simulation.truth.set_index(["student", "skill", "assessment"])["mastered"]
    had, has = (
        listed.join(truth, on=["student", "skill", at])["mastered"]
        for at in ("assessment_before", "assessment")
    )
    return {"listed as slipping": len(listed), "truly slipped": int((had > has).sum())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=12)
    parser.add_argument("--seed", type=int, default=81000)
    args = parser.parse_args()
    for name, design in DESIGNS.items():
        rows, slipped = [], []
        for seed in range(args.seed, args.seed + args.classes):
            simulation = simulate_classroom(*design, seed)
            fit = fit_class(simulation.classroom)
            rows += [{"cut": cut, **wrong_calls(fit, simulation, cut, seed)} for cut in CUTS]
            slipped.append(slips(fit, simulation))
        table = pd.DataFrame(rows).groupby("cut").sum()
        for rival in RIVALS:
            table[f"times {rival}"] = table["suggested"] / table[rival]
        print(
            f"\n{args.classes} classes of {name}, 3 skills, 4 quizzes\n{table.round(1).to_string()}"
        )
        print(pd.DataFrame(slipped).sum().to_string(), flush=True)


if __name__ == "__main__":
    main()
