"""The shared parameters as the paper writes them, λ, γ and G, in the user's unit of time."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float, Int
from numpy import ndarray

from mldcm_core.inference.messages import Reporting, Shared

INTERVAL = (0.05, 0.95)


def reported(shared: Shared, reporting: Reporting) -> Float[ndarray, "draw parameter"]:
    """In the order of `names`."""
    gamma, covariance = on_users_scale(shared, reporting)
    rows, columns = np.triu_indices(gamma.shape[1])
    terms = _terms(shared.logits, reporting.entries)
    return np.concatenate([terms, gamma, covariance[:, rows, columns]], axis=1)


def names(questions: dict[str, list[str]], skills: list[str], growing: list[str]) -> Iterator[str]:
    for question, needs in questions.items():
        for pattern in range(2 ** len(needs)):
            term = "*".join(skill for bit, skill in enumerate(needs) if pattern >> bit & 1)
            yield f"lambda[{question},{term or 'intercept'}]"
    yield from (f"gamma0[{skill}]" for skill in skills)
    yield from (f"gamma1[{skill}]" for skill in growing)
    effects = effect_names(skills, growing)
    yield from (f"G[{a},{b}]" for row, a in enumerate(effects) for b in effects[row:])


def effect_names(skills: list[str], growing: list[str]) -> list[str]:
    return [f"start:{skill}" for skill in skills] + [f"growth:{skill}" for skill in growing]


def on_users_scale(
    shared: Shared, reporting: Reporting
) -> tuple[Float[ndarray, "draw effect"], Float[ndarray, "draw effect effect"]]:
    """γ and G with intercepts at each skill's first assessment and slopes per unit of time."""
    skills = len(reporting.grows)
    levels, slopes = np.split(np.eye(shared.gamma.shape[1]), 2)
    starts = levels[:skills] + slopes[:skills] * reporting.first[:, None]
    rates = (slopes[:skills] / reporting.scale[:, None])[reporting.grows]
    change = np.concatenate([starts, rates])
    return shared.gamma @ change.T, change @ shared.covariance @ change.T


def _terms(
    logits: Float[ndarray, "draw entry"], entries: Int[ndarray, "question pattern"]
) -> Float[ndarray, "draw term"]:
    """Intercepts, main effects and interactions are successive differences between patterns."""
    table = logits[:, entries]
    patterns = np.arange(entries.shape[1])
    for bit in 1 << np.arange(entries.shape[1].bit_length() - 1):
        with_skill = patterns[patterns & bit > 0]
        table[..., with_skill] -= table[..., with_skill - bit]
    return table[:, entries >= 0]


def describe_draws(draws: Float[ndarray, "quantity draw"]) -> Float[ndarray, "quantity 4"]:
    """Mean, SD and the 90% interval."""
    ends = np.sort(draws, axis=1)[:, [round(end * (draws.shape[1] - 1)) for end in INTERVAL]]
    return np.column_stack([draws.mean(axis=1), draws.std(axis=1, ddof=1), ends])
