"""Hide 15% of real answers, fit to the rest, and compare predictions of the hidden ones."""

from itertools import product

import numpy as np
import pandas as pd

from benchmarks.settings import RESULTS, data_set, show
from benchmarks.validation.rasch import rasch_chances
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.data.settings import MODELS
from mldcm_core.study.ledger import replicate
from mldcm_core.study.metrics import log_loss

SETS = ["pie", "forget_se", "probability"]


def one_split(name, model, seed):
    answers, skills, _ = data_set(name)
    hidden = np.random.default_rng(seed).random(len(answers)) < 0.15
    training = answers.assign(score=answers["score"].mask(hidden))
    fit = api.fit(build_classroom(training, skills), settings=api.Settings(model))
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
        "by_student": pd.Series(losses["mldcm"])
        .groupby(answers["student"][hidden].to_numpy())
        .sum()
        .tolist(),
        "hidden": int(hidden.sum()),
    }


def main(seed=4000):
    cases = [{"name": name, "model": model, "seed": seed} for name, model in product(SETS, MODELS)]
    table = replicate(RESULTS / "held_out.jsonl", cases, one_split).set_index(["name", "model"])
    losses, hidden = table.pop("by_student").map(np.array), table.pop("hidden")
    apart = [own - losses[name, "growth"] for (name, _), own in losses.items()]
    table["error_less_growth"] = [each.std() * np.sqrt(len(each)) for each in apart] / hidden
    show("Held-out log-loss", table.drop(columns="seed"), 4)
