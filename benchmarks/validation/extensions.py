"""Each optional part of the model, off and on, in classes that call for it."""

from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.results.records import positions
from mldcm_core.study import extensions, metrics
from mldcm_core.study.ledger import replicate

STUDENTS, SEEDS = 96, range(9210, 9215)
CLASSES = {
    "partial_credit": extensions.with_part_marks,
    "repeats": extensions.with_recall,
    "groups": extensions.with_groups,
    "lessons": extensions.with_lessons,
}


def one_class(part, on, seed):
    simulation = CLASSES[part](STUDENTS, seed)
    if part == "lessons":
        fit = api.fit(simulation.classroom if on else replace(simulation.classroom, lessons=None))
    else:
        fit = api.fit(simulation.classroom, settings=api.Settings(**{part: on}))
    calls = metrics.against_truth(fit, simulation)
    truth = calls.groupby(["skill", "assessment"], as_index=False)["mastered"].mean()
    shares = api.cohort(fit).merge(truth)
    record = {
        "wrong": metrics.wrong_share(calls["p_mastery"], calls["mastered"]),
        "brier": metrics.brier(calls["p_mastery"], calls["mastered"]),
        "share error": (shares["rate"] - shares["mastered"]).abs().mean(),
        "share covered": shares["mastered"].between(shares["rate_low"], shares["rate_high"]).mean(),
        "converged": fit.diagnostics.converged,
    }
    return record | (gap_in_growth(fit, calls) if part == "groups" else {})


def gap_in_growth(fit, calls):
    """How much more the tutored group's share of masters rose, against the truth."""
    roster = fit.classroom.roster
    tutored = (roster["group"] == "Tutored").to_numpy()
    contrast = np.where(tutored, 1 / tutored.sum(), -1 / (~tutored).sum())
    calls = calls.assign(
        gap=calls["mastered"] * contrast[positions(calls["student"], roster["student"])]
    )
    truth = calls.pivot_table("gap", "skill", "assessment", "sum").to_numpy()
    draws = np.array([contrast @ fit.mastery_draws(row) for row in range(len(fit.occasions))])
    draws = draws.reshape(*truth.shape, -1)
    truth, draws = truth[:, -1] - truth[:, 0], draws[:, -1] - draws[:, 0]
    low, high = np.quantile(draws, [0.05, 0.95], axis=1)
    return {
        "true gap": truth.mean(),
        "gap found": draws.mean(),
        "gap covered": ((low <= truth) & (truth <= high)).mean(),
    }


def main():
    cases = [
        {"part": part, "on": on, "seed": seed}
        for part, on, seed in product(CLASSES, (False, True), SEEDS)
    ]
    table = replicate(RESULTS / "extensions.jsonl", cases, one_class).drop(columns="seed")
    show(f"{STUDENTS} students, 12 questions, 4 tests", table.groupby(["part", "on"]).mean())
