"""The shared parameters as the papers write them, λ, γ, G and so on, in the user's unit of time."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from numpy import ndarray

from mldcm_core.inference.messages import Reporting, Shared

INTERVAL = (0.05, 0.95)
_TYPICAL = {
    "start": "gamma0",
    "growth": "gamma1",
    "learning": "learning_rate",
    "forgetting": "forgetting_rate",
}
"""What a typical student's effect of each kind is called."""
_OF_CHANGE = ("ability_growth", "learning", "forgetting")
"""Of these a model has only its prior, unless some skill was tested twice."""


class Names(NamedTuple):
    questions: dict[str, list[str]]
    skills: Sequence[str]
    groups: Sequence[str]


def reported(shared: Shared, reporting: Reporting) -> Float[ndarray, "draw parameter"]:
    """In the order of `names`."""
    variant, grows = reporting.variant, reporting.grows
    change = _to_users_scale(shared, reporting)
    gamma = shared.gamma @ change.T
    parts = [_terms(shared.logits, reporting.entries)[:, _free_terms(reporting)], gamma]
    if variant.markov:
        rates = gamma[:, len(grows) :]
        rates[:] = np.exp(rates) / np.resize(reporting.scale[grows], rates.shape[1])
    if variant.model == "growth":
        parts.append(covariance_of(shared, reporting)[:, *np.triu_indices(len(change))])
    offsets = (change @ shared.offsets).reshape(len(gamma), -1)
    parts += [offsets, shared.memory, shared.widths[..., reporting.places][:, reporting.earned]]
    return np.concatenate(parts, axis=1)


def names(called: Names, reporting: Reporting) -> Iterator[str]:
    variant = reporting.variant
    for (question, needs), free in zip(
        called.questions.items(), _free_terms(reporting), strict=True
    ):
        for pattern in np.flatnonzero(free):
            term = "*".join(skill for bit, skill in enumerate(needs) if pattern >> bit & 1)
            yield f"lambda[{question},{term or 'intercept'}]"
    effects = effects_of(called.skills, reporting)
    yield from (f"{_TYPICAL[kind]}[{skill}]" for kind, skill in effects)
    labels = [f"{kind}:{skill}" for kind, skill in effects]
    if variant.model == "growth":
        yield from (f"G[{a},{b}]" for row, a in enumerate(labels) for b in labels[row:])
    groups = [group or "no group" for group in called.groups]
    yield from (f"group[{group},{label}]" for label, group in product(labels, groups))
    yield from ("after_wrong", "after_right") * variant.repeats
    questions = list(called.questions)
    yield from (f"mark_width[{questions[q]},{m + 1}]" for m, q in np.argwhere(reporting.earned))


def pooling(
    pools: dict[str, ndarray], reporting: Reporting
) -> Iterator[tuple[str, Float[ndarray, " draw"]]]:
    """The priors' own parameters. In the name of one that each skill has, `{k}` is skill k."""
    for name, draws in pools.items():
        if draws.ndim > 1:
            yield from ((f"{name}[{{{k}}}]", draws[:, k]) for k in range(len(reporting.grows)))
        elif reporting.grows.any() or not name.startswith(_OF_CHANGE):
            yield name, draws


def effects_of(skills: Sequence[str], reporting: Reporting) -> list[tuple[str, str]]:
    """The kind and skill of each effect that is reported."""
    variant = reporting.variant
    kinds = ("learning", "forgetting")[: 1 + variant.forgetting] if variant.markov else ("growth",)
    growing = [skill for skill, grows in zip(skills, reporting.grows, strict=True) if grows]
    return [*product(["start"], skills), *product(kinds, growing)]


def covariance_of(shared: Shared, reporting: Reporting) -> Float[ndarray, "draw effect effect"]:
    change = _to_users_scale(shared, reporting)
    return change @ shared.covariance @ change.T


def _to_users_scale(shared: Shared, reporting: Reporting) -> Float[ndarray, "reported effect"]:
    """Starts are at each skill's first assessment, and slopes per unit of time."""
    variant, grows = reporting.variant, reporting.grows
    size = shared.gamma.shape[1]
    levels, *changes = np.eye(size).reshape(variant.effects, -1, size)[:, : len(grows)]
    if variant.markov:
        return np.concatenate(
            [levels, *(rows[grows] for rows in changes[: 1 + variant.forgetting])]
        )
    starts = levels + changes[0] * reporting.first[:, None]
    return np.concatenate([starts, (changes[0] / reporting.scale[:, None])[grows]])


def _free_terms(reporting: Reporting) -> Bool[ndarray, "question pattern"]:
    """The λ that the question rule does not fix at zero."""
    real = reporting.entries >= 0
    patterns = np.arange(real.shape[1])
    free = {
        "dina": (patterns == 0) | (patterns == real.sum(axis=1, keepdims=True) - 1),
        "additive": np.bitwise_count(patterns) <= 1,
    }
    return real & free.get(reporting.variant.rule, True)


def _terms(
    logits: Float[ndarray, "draw entry"], entries: Int[ndarray, "question pattern"]
) -> Float[ndarray, "draw question pattern"]:
    """Intercepts, main effects and interactions are successive differences between patterns."""
    table = logits[:, entries]
    patterns = np.arange(entries.shape[1])
    for bit in 1 << np.arange(entries.shape[1].bit_length() - 1):
        with_skill = patterns[patterns & bit > 0]
        table[..., with_skill] -= table[..., with_skill - bit]
    return table


def describe_draws(draws: Float[ndarray, "quantity draw"]) -> Float[ndarray, "quantity 4"]:
    """Mean, SD and the 90% interval."""
    ends = np.sort(draws, axis=1)[:, [round(end * (draws.shape[1] - 1)) for end in INTERVAL]]
    return np.column_stack([draws.mean(axis=1), draws.std(axis=1, ddof=1), ends])
