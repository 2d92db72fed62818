"""Accuracy on the paper design, agreement between seeds, and whether "mastered" stays anchored."""

from itertools import product

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.study import metrics
from mldcm_core.study.anchoring import anchoring_classes, retest_of_the_weak
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate
from mldcm_core.study.paper import simulate_paper

SEEDS = range(1000, 1005)
SHAPES = {"28 × 3 × 4": (28, 3, 4), "112 × 4 × 6": (112, 4, 6), "112 × 24 × 18": (112, 24, 18)}


def paper(seed):
    simulation = simulate_paper(300, 5, seed)
    calls = metrics.against_truth(api.fit(simulation.classroom), simulation)
    first = calls.query("assessment == 'T1' and mastered == 1")
    return {
        "kappa": metrics.kappa(calls["p_mastery"], calls["mastered"]),
        "brier": metrics.brier(calls["p_mastery"], calls["mastered"]),
        "first_masters_found": (first["p_mastery"] >= 0.5).mean(),
    }


def agreement(shape):
    classroom = simulate_classroom(*SHAPES[shape], seed=SEEDS[0]).classroom
    first, second = api.fit(classroom, 1), api.fit(classroom, 2)
    others = {"seeds": second, "scoring": api.score(classroom, first)}
    record = {"converged": all(fit.diagnostics.converged for fit in (first, *others.values()))}
    for name, other in others.items():
        apart = (first.sittings["p_mastery"] - other.sittings["p_mastery"]).abs()
        record |= {f"{name}_mean": apart.mean(), f"{name}_max": apart.max()}
    return record


def anchoring(kind, students, seed):
    simulation = anchoring_classes(students, seed)[kind]
    fit = api.fit(simulation.classroom)
    calls = metrics.against_truth(fit, simulation)
    if kind == "untaught pretest":
        calls = calls[calls["assessment"] == "Quiz 1"]
    wrong = metrics.wrong_share(calls["p_mastery"], calls["mastered"])
    return {"wrong": wrong, "converged": fit.diagnostics.converged}


def retest(students, seed):
    fit = api.fit(retest_of_the_weak(students, seed).classroom)
    growth = api.growth(fit)
    return {
        "change": growth["change"].mean(),
        "rise_claimed": (growth["change_low"] > 0).mean(),
        "fall_claimed": (growth["change_high"] < 0).mean(),
        "converged": fit.diagnostics.converged,
    }


def main():
    table = replicate(RESULTS / "paper.jsonl", [{"seed": seed} for seed in SEEDS], paper)
    show("Paper design, 300 × 5", table.drop(columns="seed").mean())
    cases = [
        {"kind": kind, "students": students, "seed": seed}
        for students, kind, seed in product((28, 112), anchoring_classes(2, 0), SEEDS[:3])
    ]
    table = replicate(RESULTS / "anchoring.jsonl", cases, anchoring).groupby(["kind", "students"])
    show("Anchoring", table.agg({"wrong": ["mean", "max"], "converged": "mean"}))
    cases = [{"students": students, "seed": seed} for students, seed in product((28, 112), SEEDS)]
    table = replicate(RESULTS / "retest.jsonl", cases, retest).drop(columns="seed")
    show("Retesting the weak", table.groupby("students").mean())
    cases = [{"shape": shape} for shape in SHAPES]
    show("Agreement", replicate(RESULTS / "agreement.jsonl", cases, agreement), 4)
