"""The best that anyone could do in a simulated classroom: Bayes' rule under the true process."""

import numpy as np
import pandas as pd
from scipy.special import log_expit, ndtr, ndtri

_ABILITY, _WEIGHT = np.polynomial.hermite_e.hermegauss(41)


def true_chances(simulation, lapse):
    """`p_true` for each row of the truth, knowing every question, share and right tag."""
    answers = simulation.answers.merge(simulation.questions)
    sign = 2 * answers["score"] - 1
    answers["evidence"] = log_expit(sign * answers["with"]) - log_expit(sign * answers["without"])
    keys = ["student", "assessment", "skill"]
    truth = simulation.truth.join(answers.groupby(keys)["evidence"].sum(), on=keys).fillna(0)
    students = len(simulation.roster)

    skills = []
    for _, rows in truth.groupby("skill"):
        ratio = (1 - lapse) * np.exp(rows["evidence"].to_numpy().reshape(-1, students))
        # A student is ready from some visit on, or never. `onset` is [visit + never, ability].
        bar = np.sqrt(2) * ndtri(1 - rows["share"].to_numpy()[::students].clip(0, 1))
        onset = np.diff(ndtr(_ABILITY - bar[:, None]), axis=0, prepend=0, append=1)
        from_then = np.vstack([np.cumprod((ratio + lapse)[::-1], axis=0)[::-1], np.ones(students)])
        joint = onset[:, None] * from_then[..., None]
        ready = joint.cumsum(axis=0)[:-1] / joint.sum(axis=0)
        skills.append((rows.index, joint.sum(axis=0), ready * (ratio / (ratio + lapse))[..., None]))

    ability = _WEIGHT * np.prod([likelihood for _, likelihood, _ in skills], axis=0)
    ability /= ability.sum(axis=1, keepdims=True)
    chances = [pd.Series((given * ability).sum(axis=2).ravel(), rows) for rows, _, given in skills]
    return truth[keys].assign(p_true=pd.concat(chances))
