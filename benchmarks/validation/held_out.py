"""Hide 15% of real answers, fit to the rest, and compare predictions of the hidden ones."""

from itertools import product

import numpy as np

from benchmarks.settings import RESULTS, data_set, show
from benchmarks.validation.rasch import rasch_chances
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.study.ledger import replicate
from mldcm_core.study.metrics import log_loss

SETS = ["pie", "forget_se", "probability"]
SPLITS = 2


def one_split(name, seed):
    answers, skills, _ = data_set(name)
    hidden = np.random.default_rng(seed).random(len(answers)) < 0.15
    training = answers.assign(score=answers["score"].mask(hidden))
    fit = api.fit(build_classroom(training, skills))
    scores = training.groupby("item")["score"]
    predictions = {
        "mldcm": fit.p_correct,
        "rasch": rasch_chances(training),
        "question_means": (
            (scores.transform("sum") + 1) / (scores.transform("count") + 2)
        ).to_numpy(),
    }
    losses = {
        name: log_loss(p[hidden], answers["score"][hidden]) for name, p in predictions.items()
    }
    gap = losses["mldcm"] - losses["rasch"]
    return {name: loss.mean() for name, loss in losses.items()} | {
        "less_rasch": gap.mean(),
        "standard_error": gap.std() / np.sqrt(len(gap)),
        "converged": fit.diagnostics.converged,
    }


def main(first_seed=4000):
    cases = [{"name": name, "seed": first_seed + n} for n, name in product(range(SPLITS), SETS)]
    table = replicate(RESULTS / "held_out.jsonl", cases, one_split).drop(columns="seed")
    show(
        "Held-out log-loss; the standard error is that of one split",
        table.groupby("name").mean(),
        4,
    )
