"""Two quizzes that share no question: is an easier or harder quiz told apart from growth?"""

from itertools import product

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate

SCENARIOS = [(0.0, 1.0), (0.0, -1.0), (0.3, 0.0)]
"""The true gain, and how many logits easier the second quiz is."""
CLASSES = 8


def one_class(gain, easier, seed):
    simulation = simulate_classroom(112, 4, 2, seed, gain=(gain, gain), easiness=[0, easier])
    fit = api.fit(simulation.classroom)
    growth = api.growth(fit)
    return {
        "converged": fit.diagnostics.converged,
        "change": growth["change"].mean(),
        "rise_claimed": (growth["change_low"] > 0).mean(),
        "fall_claimed": (growth["change_high"] < 0).mean(),
    }


def main(first_seed=3000):
    cases = [
        {"gain": gain, "easier": easier, "seed": first_seed + number}
        for (gain, easier), number in product(SCENARIOS, range(CLASSES))
    ]
    table = replicate(RESULTS / "difficulty.jsonl", cases, one_class).drop(columns="seed")
    show("Growth or an easier quiz", table.groupby(["gain", "easier"]).mean())
