"""A Rasch model with an effect for each assessment: the yardstick for predicting answers."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logsumexp, softmax

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


def rasch_chances(answers):
    """For every row, from those with a score. Marginal maximum likelihood, with a weak ridge."""
    student, item, assessment = (
        pd.factorize(answers[c])[0] for c in ("student", "item", "assessment")
    )
    assessment = assessment + item.max() + 1
    size, rows = assessment.max() + 1, np.arange(len(answers))
    seen, right = answers["score"].notna().to_numpy(), answers["score"].fillna(0).to_numpy()
    by_student = csr_array((seen * 1.0, (student, rows)))

    def explain(x):
        logits = (x[item] + x[assessment])[:, None] + x[-1] * _NODES
        joint = by_student @ log_expit((2 * right[:, None] - 1) * logits) + np.log(_WEIGHTS)
        return joint, softmax(joint, axis=1)[student], expit(logits)

    def loss(x):
        joint, posterior, chance = explain(x)
        residual = seen[:, None] * posterior * (chance - right[:, None])
        gradient = sum(
            np.bincount(index, residual.sum(axis=1), size) for index in (item, assessment)
        )
        value = (x[:-1] ** 2).sum() / 8 - logsumexp(joint, axis=1).sum()
        return value, np.append(gradient + x[:-1] / 4, (residual * _NODES).sum())

    best = minimize(loss, np.append(np.zeros(size), 1), jac=True, method="L-BFGS-B")
    _, posterior, chance = explain(best.x)
    return (posterior * chance).sum(axis=1)
