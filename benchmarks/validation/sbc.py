"""Simulation-based calibration (Talts et al. 2018): with truths drawn from the prior, a correct
sampler ranks each truth uniformly among its draws."""

from functools import cache
from itertools import product

import jax
import numpy as np
import pandas as pd
from numpyro import handlers
from scipy.special import expit
from scipy.stats import chisquare

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.inference.coding import encode
from mldcm_core.inference.layout import lay_out
from mldcm_core.model.longitudinal import prior
from mldcm_core.study import metrics
from mldcm_core.study.ledger import replicate

RUNS, RANKS, BINS = 80, 64, 8
TAGS = pd.DataFrame({"item": list("abcdefgg"), "skill": list("AAABBBAB")})


@cache
def blank():
    """24 students answer the same seven questions, on two skills, three times."""
    rows = pd.DataFrame(
        product(range(24), range(3), "abcdefg"), columns=["student", "time", "item"]
    )
    answers = rows.assign(assessment=rows["time"], score=0)
    coded = encode(build_classroom(answers, TAGS))
    layout = lay_out(coded)
    draw = jax.jit(lambda key: handlers.seed(prior, key)(coded.course.variant, layout.design))
    return answers, coded, layout, draw


def watched(logits, gamma, covariance, entries):
    one, two = entries[0], entries[-1]
    return {
        "intercept": logits[..., one[0]],
        "main effect": logits[..., one[1]] - logits[..., one[0]],
        "interaction": logits[..., two] @ np.array([1, -1, -1, 1]),
        "gamma0": gamma[..., 0],
        "gamma1": gamma[..., 3],
        "level variance": covariance[..., 1, 1],
        "slope variance": covariance[..., 2, 2],
        "level covariance": covariance[..., 0, 1],
        "level-slope covariance": covariance[..., 0, 2],
    }


def one_run(seed):
    answers, coded, layout, draw = blank()
    (logits, *_), population, _, lines = jax.tree.map(np.asarray, draw(jax.random.key(seed)))
    rng, course, rows = np.random.default_rng(seed), coded.course, coded.rows
    level, slope = lines[:, layout.seats].reshape(2, 2, -1, 1)
    mastered = rng.random((2, 24, 3)) < expit(level + slope * np.array([-1, 0, 1]))
    held, needs = mastered[:, rows["student"], rows["assessment"]].T, course.needs[rows["question"]]
    pattern = ((held & needs) << (needs.cumsum(axis=1) - needs)).sum(axis=1)
    right = rng.random(len(rows)) < expit(logits[course.entries[rows["question"], pattern]])
    fit = api.fit(build_classroom(answers.assign(score=right * 1), TAGS), seed)

    root = population.root.shared
    truths = watched(logits, population.gamma, root @ root.T, course.entries)
    shared = read_calibration(fit.calibration).shared
    draws = watched(shared.logits, shared.gamma, shared.covariance, course.entries)
    thinned = np.linspace(0, len(draws["gamma0"]) - 1, RANKS - 1).astype(int)
    return {name: int((draws[name][thinned] < truth).sum()) for name, truth in truths.items()} | {
        "converged": fit.diagnostics.converged,
        "bins": metrics.calibration_bins(
            fit.sittings["p_mastery"], mastered.transpose(1, 2, 0).ravel()
        ),
    }


def main():
    runs = replicate(RESULTS / "sbc.jsonl", [{"seed": 7000 + n} for n in range(RUNS)], one_run)
    ranks = runs.drop(columns=["seed", "converged", "bins"]) * BINS // RANKS
    counts = ranks.apply(np.bincount, minlength=BINS).T
    show("Ranks of the truth", counts.assign(p_uniform=chisquare(counts, axis=1).pvalue))
    error = metrics.calibration_error(list(runs["bins"]))
    print(
        f"{runs['converged'].sum()} of {RUNS} converged; p_mastery's calibration error {error:.4f}"
    )
