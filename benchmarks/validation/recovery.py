"""Each structural model and question rule, on classes drawn from it."""

import pandas as pd

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.data.settings import MODELS, RULES
from mldcm_core.study import metrics
from mldcm_core.study.ledger import replicate
from mldcm_core.study.models import simulate_model

SEEDS = range(9000, 9003)
CASES = [(model, "lcdm") for model in MODELS]
CASES += [("higher-order", rule) for rule in RULES if rule != "lcdm"]


def one_class(model, rule, seed):
    simulation = simulate_model(model, 300, 4, seed, rule=rule)
    fit = api.fit(simulation.classroom, settings=api.Settings(model, rule))
    truth = pd.Series(simulation.parameters)
    found = fit.parameters.set_index("name").loc[truth.index]
    calls = metrics.against_truth(fit, simulation)
    table = pd.DataFrame(
        {"covered": truth.between(found["low"], found["high"]), "error": found["mean"] - truth}
    )
    by_kind = table.groupby(truth.index.str.partition("[").get_level_values(0)).mean()
    return {f"{kind} {name}": value for (kind, name), value in by_kind.stack().items()} | {
        "kappa": metrics.kappa(calls["p_mastery"], calls["mastered"]),
        "converged": fit.diagnostics.converged,
    }


def main():
    cases = [{"model": m, "rule": rule, "seed": seed} for m, rule in CASES for seed in SEEDS]
    table = replicate(RESULTS / "recovery.jsonl", cases, one_class).drop(columns="seed")
    show("Coverage of 90% intervals, and bias", table.groupby(["model", "rule"]).mean().T, 4)
