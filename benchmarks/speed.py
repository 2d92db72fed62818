"""Every timing in docs/performance.md.

python -m benchmarks.speed [PART...]

Run it on a quiet machine. Finished parts are kept in benchmarks/results, and not repeated.
The baselines need MLDCM_BASELINES (the folder of jags.R and transition_em.R) and an Rscript with
rjags and CDM; MLDCM_RSCRIPT_CDM names another Rscript for CDM.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks import clicks, pages, reading
from benchmarks.settings import RESULTS, outside, show
from benchmarks.timing import timed
from mldcm_core import api
from mldcm_core.inference.diagnostics import r_hat_and_ess
from mldcm_core.inference.process import stop_worker
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate
from mldcm_core.study.models import simulate_model
from mldcm_core.study.paper import simulate_paper

WARMING_SEED, SEEDS = 8000, (8001, 8002, 8003, 8004, 8005)
SCHOOLS = {"school": (600, 12, 10, SEEDS[0]), "real_district": (5_000, 3, 4, SEEDS[0])}
EM_CAP = 90
"""Seconds after which the transition model's EM is stopped."""


def command_line(simulation, folder, calibration=None, model="growth"):
    """`mldcm fit`, or `mldcm score` from a calibration, as a whole process."""
    answers, skills, *_ = simulation.write(folder)
    out = folder / ("scored" if calibration else "fitted")
    fit = ["fit", "--skills", skills, "--model", model]
    how = ["score", "--calibration", calibration] if calibration else fit
    run = timed([sys.executable, "-m", "mldcm_core", *how, answers, "--out", out])
    summary = json.loads((out / "fit.json").read_text())
    table = pd.read_csv(out / "parameters.csv")
    ess = float(table.loc[table["name"].str.match(r"lambda|gamma|G\["), "ess_bulk"].min())
    return run | {
        "converged": summary["converged"],
        "draws": summary["draws"],
        "ess": ess,
        "ess_per_second": ess / run["seconds"],
    }


def repeated(simulate, folder, seeds=SEEDS, **options):
    """Medians over fresh classes, with the compile cache warm from another."""
    command_line(simulate(seed=WARMING_SEED), folder, **options)
    runs = pd.DataFrame([command_line(simulate(seed=seed), folder, **options) for seed in seeds])
    worst = {"slowest": runs["seconds"].max(), "converged": bool(runs["converged"].all())}
    return runs.median().to_dict() | worst


def baseline(script, occasions, folder, *arguments, rscript="Rscript", cap=None):
    answers, skills, *_ = simulate_paper(300, occasions, SEEDS[0]).write(folder)
    scripts = outside("MLDCM_BASELINES", "the baselines' R scripts")
    return timed([rscript, scripts / script, answers, skills, *arguments], cap)


def jags(folder):
    run = baseline("jags.R", 5, folder, 1000, 5000, folder / "draws.csv")
    draws = pd.read_csv(folder / "draws.csv").to_numpy().T
    ess = r_hat_and_ess(draws.reshape(len(draws), 2, -1))[1].min()
    return run | {"ess": ess, "ess_per_second": ess / run["seconds"]}


def transition_em(occasions, folder):
    rscript = os.environ.get("MLDCM_RSCRIPT_CDM", "Rscript")
    run = partial(baseline, "transition_em.R", occasions, folder, folder / "em.csv")
    runs = [run(rscript=rscript, cap=EM_CAP) for _ in range(3 if occasions == 3 else 1)]
    return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]


def added_quiz(folder):
    """After `year`, the cache has seen 18 quizzes and never 19."""
    runs = [command_line(simulate_classroom(112, 24, 19, seed), folder) for seed in SEEDS[:3]]
    return pd.DataFrame(runs).median().to_dict() | {"slowest": max(run["seconds"] for run in runs)}


def scoring(calibrated_on, simulate, folder, seeds=SEEDS[:3]):
    """Students who were not in the calibration, on the same questions."""
    command_line(calibrated_on, folder)
    return repeated(simulate, folder, seeds, calibration=folder / "fitted" / "calibration.mldcm")


def score_class(folder):
    """One teacher's 28 students, from a calibration on 280 others."""
    district = simulate_classroom(28 * 15, seed=WARMING_SEED)
    seat = district.answers["student"].str[1:].astype(int) - 1

    def some(classes):
        return replace(district, answers=district.answers[(seat // 28).isin(classes)])

    return scoring(some(range(10)), lambda seed: some([10 + seed - WARMING_SEED]), folder)


def score_paper(students, folder):
    """Compiling included."""
    command_line(simulate_paper(300, 5, WARMING_SEED), folder)
    calibration = folder / "fitted" / "calibration.mldcm"
    return command_line(simulate_paper(students, 5, SEEDS[0]), folder, calibration)


def python(students, folder):
    """Each call of the Python interface, in a process that has already fitted another class."""
    laps = {}

    def lap(name, call, *arguments):
        began, result = time.perf_counter(), call(*arguments)
        laps.setdefault(name, []).append(time.perf_counter() - began)
        return result

    for seed in (WARMING_SEED, *SEEDS[:3]):
        answers, skills, roster, _ = simulate_classroom(students, seed=seed).write(folder)
        classroom = lap("read", api.read, answers, skills, roster)
        fit = lap("fit", api.fit, classroom)
        lap("score", api.score, classroom, fit)
        lap("compare", api.compare, classroom)
        lap("classify", api.classify, fit)
        lap("plan", api.plan, fit)
        lap("write", api.write, fit, folder / "out")
        lap("report", api.report, fit, folder / "families.pdf")
    return {name: statistics.median(seconds[1:]) for name, seconds in laps.items()}


def dashboard_pages(students, _):
    classroom = simulate_paper(students, 5, SEEDS[0]).classroom
    return pages.page_timings(api.fit(classroom, calibrate_on=300))


PARTS = {
    "paper_5": partial(repeated, partial(simulate_paper, 300, 5)),
    "jags": jags,
    "paper_3": partial(repeated, partial(simulate_paper, 300, 3)),
    "em_3": partial(transition_em, 3),
    "em_5": partial(transition_em, 5),
    "class": partial(repeated, simulate_classroom),
    "click": lambda _: clicks.click_timings([WARMING_SEED, *SEEDS]),
    "year": partial(repeated, partial(simulate_classroom, 112, 24, 18), seeds=SEEDS[:3]),
    "added_quiz": added_quiz,
    "transition": partial(
        repeated,
        partial(simulate_model, "transition", 300, 5, skills=4),
        seeds=SEEDS[:3],
        model="transition",
    ),
    "district": lambda folder: command_line(simulate_paper(5_000, 5, SEEDS[0]), folder),
    **{
        name: partial(lambda size, folder: command_line(simulate_classroom(*size), folder), size)
        for name, size in SCHOOLS.items()
    },
    "state": lambda folder: command_line(simulate_paper(50_000, 5, SEEDS[0]), folder),
    "score_class": score_class,
    **{f"score_{n}": partial(score_paper, n) for n in (1_000, 4_000)},
    **{f"python_{n}": partial(python, n) for n in (28, 280)},
    **{f"pages_{n}": partial(dashboard_pages, n) for n in (150, 5_000)},
    "reading": lambda _: {
        timing.case: asdict(timing)["seconds"] for timing in reading.timings(True)
    },
}


def measure(part):
    with tempfile.TemporaryDirectory() as folder:
        record = PARTS[part](Path(folder))
    stop_worker()
    return record


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    os.environ["MLDCM_HOME"] = str(RESULTS / "home")
    for part in parser.parse_args().parts or PARTS:
        table = replicate(RESULTS / "speed.jsonl", [{"part": part}], measure)
        show(part, table.iloc[0].drop("part").astype(float))


if __name__ == "__main__":
    main()
