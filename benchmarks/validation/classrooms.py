"""Wrong calls in classes that break the model's assumptions, beside a gradebook's."""

from itertools import product

import numpy as np
import pandas as pd

from benchmarks.settings import RESULTS, show
from benchmarks.validation.oracle import true_chances
from mldcm_core import api
from mldcm_core.data.settings import MODELS
from mldcm_core.study import metrics
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate

LAPSE = 0.03
CLASSES = {28: 20, 112: 6}
GRADEBOOK = ["latest_percent", "overall_percent", "decaying_average"]


def one_class(students, model, seed):
    simulation = simulate_classroom(students, 4, 6, seed, lapse=LAPSE, wrong_tags=0.05)
    fit = api.fit(simulation.classroom, settings=api.Settings(model))
    calls = metrics.against_truth(fit, simulation).merge(true_chances(simulation, LAPSE))
    calls["latest_percent"] = calls["n_correct"] / calls["n_questions"]
    record = calls.groupby(["student", "skill"])
    totals = record[["n_correct", "n_questions"]].cumsum()
    calls["overall_percent"] = totals["n_correct"] / totals["n_questions"]
    earlier = (record["latest_percent"].cumsum() - calls["latest_percent"]) / record.cumcount()
    newest = calls["latest_percent"]
    calls["decaying_average"] = 0.65 * newest + 0.35 * earlier.fillna(newest)
    latest = calls.drop_duplicates(["student", "skill"], keep="last")
    return {
        "converged": fit.diagnostics.converged,
        "seconds": fit.diagnostics.seconds,
        "brier": metrics.brier(calls["p_mastery"], calls["mastered"]),
        "bins": metrics.calibration_bins(calls["p_mastery"], calls["mastered"]),
        "latest": latest[["mastered", "p_mastery", "p_curve", "p_true", *GRADEBOOK]].to_dict(
            "list"
        ),
    }


def compare(classes):
    latest = pd.concat(map(pd.DataFrame, classes["latest"]))

    def wrong(rule, cut):
        return metrics.wrong_share(latest[rule] >= cut - 1e-9, latest["mastered"])

    row = {"classes": len(classes), **classes[["converged", "brier"]].mean()}
    row["seconds"] = classes["seconds"].median()
    row |= {rule: wrong(rule, 0.5) for rule in ("p_mastery", "p_curve", "p_true")}
    row |= {f"{rule} at 80%": wrong(rule, 0.8) for rule in GRADEBOOK}
    cuts = np.linspace(0, 1, 201)
    row |= {f"{rule} at best": min(wrong(rule, cut) for cut in cuts) for rule in GRADEBOOK}
    usual, best = (min(row[f"{rule} at {cut}"] for rule in GRADEBOOK) for cut in ("80%", "best"))
    return pd.Series(
        row
        | {
            "ours / best 80% rule": row["p_mastery"] / usual,
            "floor / best 80% rule": row["p_true"] / usual,
            "ours / best in hindsight": row["p_mastery"] / best,
            "floor / best in hindsight": row["p_true"] / best,
            "calibration error": metrics.calibration_error(list(classes["bins"])),
        }
    )


def main(first_seed=2000):
    cases = [
        {"students": students, "model": model, "seed": first_seed + number}
        for (students, count), model in product(CLASSES.items(), MODELS)
        for number in range(count)
    ]
    classes = replicate(RESULTS / "classrooms.jsonl", cases, one_class)
    table = classes.groupby(["students", "model"]).apply(compare)
    show("Wrong calls at each skill's latest sitting", table.T, 4)
