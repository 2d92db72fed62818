"""Posterior means against JAGS under the same priors. Needs R with rjags."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.inference.diagnostics import r_hat_and_ess
from mldcm_core.study.ledger import replicate
from mldcm_core.study.paper import simulate_paper


def compare(students, iterations):
    simulation = simulate_paper(students, 3, seed=6000)
    skills = simulation.skill_map[:12]
    items = list(skills["item"])
    answers = simulation.answers[simulation.answers["item"].isin(items)]
    fit = api.fit(build_classroom(answers, skills))
    calibration = read_calibration(fit.calibration)
    course, shared = calibration.course, calibration.shared
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.csv") for name in ("answers", "skills", "draws", "mastery")]
        scaled = course.timeline.at(0, answers["time"])
        answers.assign(time=scaled).to_csv(files[0], index=False)
        skills.to_csv(files[1], index=False)
        script = Path(__file__).with_name("matching.R")
        subprocess.run(["Rscript", script, *files, str(iterations)], check=True)
        theirs, mastery = pd.read_csv(files[2]), pd.read_csv(files[3])

    ours = {f"gamma[{a + 1}]": shared.gamma[:, a] for a in range(6)}
    for a, b in zip(*np.triu_indices(6), strict=True):
        ours[f"G[{a + 1},{b + 1}]"] = shared.covariance[:, a, b]
    for (item, needs), entries in zip(course.questions.items(), course.entries, strict=True):
        for column, entry in zip(
            (1, 4) if len(needs) == 1 else (1, 2, 3, 4), entries, strict=False
        ):
            ours[f"logits[{items.index(item) + 1},{column}]"] = shared.logits[:, entry]
    both = [np.array(list(ours.values())), theirs[list(ours)].to_numpy().T]
    ess = [r_hat_and_ess(draws.reshape(len(draws), 2, -1))[1] for draws in both]
    apart = np.abs(both[0].mean(axis=1) - both[1].mean(axis=1)) / both[0].std(axis=1)
    errors = apart / np.sqrt(1 / ess[0] + 1 / ess[1])
    calls = fit.sittings.merge(mastery)
    return {
        "parameters": len(ours),
        "least ESS in JAGS": ess[1].min(),
        "means apart, in posterior SDs: mean": float(apart.mean()),
        "means apart, in posterior SDs: most": float(apart.max()),
        "in Monte Carlo errors: root mean square": np.sqrt((errors**2).mean()),
        "in Monte Carlo errors: most": errors.max(),
        "p_mastery apart: mean": (calls["p_mastery"] - calls["jags"]).abs().mean(),
        "p_mastery apart: most": (calls["p_mastery"] - calls["jags"]).abs().max(),
    }


def main():
    cases = [{"students": 60, "iterations": 6000}]
    show("Against JAGS", replicate(RESULTS / "jags.jsonl", cases, compare).iloc[0])
