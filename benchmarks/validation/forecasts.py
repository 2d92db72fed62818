"""Forecast later quizzes from earlier ones, beside carrying the last result forward."""

from itertools import product

import numpy as np
import pandas as pd

from benchmarks.settings import RESULTS, data_set, show
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.study import metrics
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.ledger import replicate

KNOWN_QUIZZES = (2, 3, 5)
CLASSES = 8
REACHES = [0, 0.25, 0.5, 1, 2, np.inf]
"""Time ahead, as a multiple of the time that the known quizzes span."""


def simulated(known, seed):
    """A nine-quiz course of 28 students, with the later quizzes' scores left empty."""
    simulation = simulate_classroom(28, 3, 9, seed, gain=(0.1, 0.6))
    answers = simulation.answers
    number = answers["assessment"].str[5:].astype(int)
    hidden = answers.assign(score=answers["score"].where(number <= known))
    fit = api.fit(build_classroom(hidden, simulation.skill_map))
    calls = metrics.against_truth(fit, simulation)
    past = calls[calls["n_questions"] > 0].drop_duplicates(["student", "skill"], keep="last")
    past = past.assign(
        last_chance=past["p_mastery"], last_score=past["n_correct"] / past["n_questions"]
    )
    calls["ahead"] = calls["assessment"].str[5:].astype(int) - known
    future = calls[calls["ahead"] > 0].merge(
        past[["student", "skill", "last_chance", "last_score"]]
    )
    columns = ["ahead", "mastered", "p_curve", "last_chance", "last_score"]
    return {"forecasts": future[columns].to_dict("list")}


def real(known):
    """The next quiz of forget_se. Its questions are new, so their difficulty is forecast too."""
    answers, skills, _ = data_set("forget_se")
    number = answers["assessment"].str[4:].astype(int)
    answers, coming = (
        answers[number <= known].reset_index(drop=True),
        number[number <= known] == known,
    )
    coming = coming.to_numpy()
    skills = skills[skills["item"].isin(answers["item"])]
    fit = api.fit(build_classroom(answers.assign(score=answers["score"].mask(coming)), skills))
    skill = answers["item"].map(skills.set_index("item").idxmax(axis=1))
    last = answers.sort_values("time").groupby(["student", skill])["score"].shift().fillna(-1)
    # The last answer's fairest use: how often each of right, wrong and none was followed by right.
    followed = answers["score"][~coming].groupby(last[~coming]).agg(["sum", "count"])
    carried = last[answers.index].map((followed["sum"] + 1) / (followed["count"] + 2))
    columns = {
        "right": answers["score"],
        "mldcm": fit.p_correct.astype(float),
        "carried": carried,
        "last": last,
    }
    return {"forecasts": pd.DataFrame(columns)[coming].to_dict("list")}


def judge(forecasts):
    truth = forecasts["mastered"]
    row = {
        rule: metrics.brier(forecasts[rule], truth)
        for rule in ("p_curve", "last_chance", "last_score")
    }
    bins = metrics.calibration_bins(forecasts["p_curve"], truth)
    return pd.Series(row | {"calibration error": metrics.calibration_error([bins])})


def pooled(table):
    return pd.concat(
        pd.DataFrame(row.forecasts).assign(known=row.known) for row in table.itertuples()
    )


def main(first_seed=5000):
    cases = [
        {"known": k, "seed": first_seed + n} for k, n in product(KNOWN_QUIZZES, range(CLASSES))
    ]
    forecasts = pooled(replicate(RESULTS / "forecasts.jsonl", cases, simulated))
    show(
        "Brier score of the next quiz's mastery",
        forecasts[forecasts["ahead"] == 1].groupby("known").apply(judge),
    )
    reach = pd.cut(forecasts["ahead"] / (forecasts["known"] - 1), REACHES)
    show("By how far ahead", forecasts.groupby(reach.array, observed=True).apply(judge))

    cases = [{"known": known} for known in range(3, 11)]
    forecasts = pooled(replicate(RESULTS / "forecasts_real.jsonl", cases, real))
    right = forecasts["right"]
    row = {
        f"log-loss, {rule}": metrics.log_loss(forecasts[rule], right).mean()
        for rule in ("mldcm", "carried")
    }
    row |= {
        f"Brier, {rule}": metrics.brier(forecasts[rule], right) for rule in ("mldcm", "carried")
    }
    row["Brier, last answer as it is"] = metrics.brier(forecasts["last"].replace(-1, 0.5), right)
    row["calibration error"] = metrics.calibration_error(
        [metrics.calibration_bins(forecasts["mldcm"], right)]
    )
    show("Each next quiz of forget_se", pd.Series(row), 4)
