"""Agreement with what other programs have published for public data."""

from itertools import chain, product

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.settings import RESULTS, data_set, show
from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.study import metrics
from mldcm_core.study.ledger import replicate

TDCM01 = [0.190, 0.370, 0.317, 0.491, 0.392, 0.579, 0.242, 0.693]
"""From the TDCM package's vignette: skills 1 to 4, each at the first test and the second."""
TDCM04 = {
    "control": [0.307, 0.438, 0.402, 0.500, 0.224, 0.619, 0.424, 0.737],
    "treatment": [0.301, 0.626, 0.382, 0.737, 0.204, 0.698, 0.448, 0.712],
}
CASES = [("ecpe", "growth"), ("dtmr", "growth"), ("tdcm01", "growth")]
CASES += [("tdcm01", "transition"), ("tdcm04", "transition")]


def compare(name, model):
    answers, skills, folder = data_set(name)
    settings = api.Settings(model, groups=name == "tdcm04")
    fit = api.fit(build_classroom(answers, skills), settings=settings)
    record = {"converged": fit.diagnostics.converged, "ours": list(api.cohort(fit)["rate"])}
    names = fit.classroom.skills
    if name == "tdcm01":
        return record | {"theirs": TDCM01}
    if name == "tdcm04":
        ours = api.groups(fit).sort_values(["group", "skill", "assessment"])["rate"]
        return record | {"ours": list(ours), "theirs": [*chain(*TDCM04.values())]}
    if name == "ecpe":
        classes = pd.read_csv(folder / "reference_classes_mplus.csv")
        terms = pd.read_csv(folder / "reference_items_mplus.csv")
        rates = classes["proportion"] @ classes[names]
        return record | {"theirs": list(rates), "chances_apart": chances_apart(fit, terms)}
    terms = pd.read_csv(folder / "true_items.csv").melt("item", None, "term", "estimate").dropna()
    terms["term"] = terms["term"].str.replace("__", ":")
    profiles = pd.read_csv(folder / "true_profiles.csv")
    calls = fit.sittings.merge(profiles.melt("student", None, "skill", "mastered"))
    return record | {
        "theirs": list(profiles[names].mean()),
        "chances_apart": chances_apart(fit, terms),
        "wrong": metrics.wrong_share(calls["p_mastery"], calls["mastered"]),
        "wrong_with_true_parameters": best_possible(answers, terms, profiles, folder),
        "kappa": metrics.kappa(calls["p_mastery"], calls["mastered"]),
    }


def chance(terms, item, held):
    """Of a right answer, by another program's λ, for a student with these skills."""
    own = terms[terms["item"] == item]
    active = [set(term.split(":")) <= {"intercept", *held} for term in own["term"]]
    return expit(own["estimate"][active].sum())


def chances_apart(fit, terms):
    """The mean absolute difference over every question and pattern of its skills."""
    tags, apart = fit.classroom.tags.groupby("question")["skill"].agg(set), []
    for row in fit.chances.itertuples():
        needs = [skill for skill in fit.classroom.skills if skill in tags[row.question]]
        held = [skill for bit, skill in enumerate(needs) if row.pattern >> bit & 1]
        apart.append(abs(row.p_right - chance(terms, row.question, held)))
    return np.mean(apart)


def best_possible(answers, terms, profiles, folder):
    classes = pd.read_csv(folder / "true_class_proportions.csv")
    prior, held = classes.pop("class_probability").to_numpy(), classes.to_numpy()
    scores = answers.pivot(index="student", columns="item", values="score").loc[profiles["student"]]
    pairs = product(scores.columns, held == 1)
    right = np.reshape(
        [chance(terms, item, classes.columns[h]) for item, h in pairs], (-1, len(held))
    )
    joint = prior * np.exp(
        scores.to_numpy() @ np.log(right) + (1 - scores.to_numpy()) @ np.log1p(-right)
    )
    return metrics.wrong_share(
        joint @ held / joint.sum(axis=1, keepdims=True), profiles[classes.columns]
    )


def main():
    cases = [{"name": name, "model": model} for name, model in CASES]
    for _, row in replicate(RESULTS / "programs.jsonl", cases, compare).iterrows():
        rates = pd.DataFrame({side: row.pop(side) for side in ("ours", "theirs")})
        show(
            f"{row.pop('name')}: shares of masters",
            rates.assign(apart=rates.diff(axis=1)["theirs"]).T,
        )
        print(row.dropna().to_string())
