"""Running summaries of the students' draws, so that memory does not grow with the sampling."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float
from numpy import ndarray

from mldcm_core.inference.chain import CHUNK, Summary
from mldcm_core.inference.messages import Chances, Register, Students
from mldcm_core.results.curves import heights

BATCH = 2 * CHUNK
"""Draws in each of the batches whose means give the Monte Carlo error."""


class Tally:
    """The draws of one chain."""

    def __init__(self, keep: int) -> None:
        self.keep = keep
        self.batches = 0
        self.sums: list[ndarray] = []
        self.squares: ndarray | float = 0.0
        self.kept: list[tuple[ndarray, ndarray]] = []
        self._stride = 1

    def add(self, batch: Sequence[Summary]) -> None:
        sums = [np.add(*parts, dtype=float) for parts in zip(*(s[:5] for s in batch), strict=True)]
        self.squares += (sums[0] / BATCH) ** 2
        self.sums = list(map(np.add, self.sums, sums)) if self.sums else sums
        draws = [draw for s in batch for draw in zip(s.mastered, s.terms, strict=True)]
        skip = -self.batches * BATCH % self._stride
        self.kept += [
            (np.packbits(bits), terms.copy()) for bits, terms in draws[skip :: self._stride]
        ]
        self.batches += 1
        if len(self.kept) >= 2 * self.keep:
            self.kept, self._stride = self.kept[::2], self._stride * 2


def mc_error(tallies: Sequence[Tally]) -> Float[ndarray, " cell"]:
    """Of each `p_mastery`, by batch means."""
    batches = sum(tally.batches for tally in tallies)
    mean = sum(tally.sums[0] for tally in tallies) / (batches * BATCH)
    variance = sum(tally.squares for tally in tallies) / batches - mean**2
    return np.sqrt(np.maximum(variance, 0) / (batches - 1))


def chances(tallies: Sequence[Tally]) -> Chances:
    draws = BATCH * sum(tally.batches for tally in tallies)
    kinds = zip(*(tally.sums for tally in tallies), strict=True)
    means = (np.sum(parts, axis=0) / draws for parts in kinds)
    p_mastery, p_curve, weight, weighted_before, p_correct = means
    p_before = weighted_before / weight
    return Chances(p_mastery, mc_error(tallies), p_before, p_curve, p_correct.astype(np.float32))


def finish(tallies: Sequence[Tally], register: Register, rng: np.random.Generator) -> Students:
    kept = [draw for tally in tallies for draw in tally.kept]
    count = min(sum(tally.keep for tally in tallies), len(kept) // 8 * 8)
    chosen = [kept[place] for place in np.linspace(0, len(kept) - 1, count).astype(int)]
    bits = np.stack([bits for bits, _ in chosen])
    by_student = np.stack([terms for _, terms in chosen], axis=-1)
    terms = np.moveaxis(by_student, -1, 0)
    places = (1 << np.arange(7, -1, -1, dtype=np.uint8))[:, None, None]
    packed = [
        (places * on_occasions(register, np.unpackbits(bits[at], axis=1), terms[at], rng)).sum(
            0, "u1"
        )
        for at in (slice(start, start + 8) for start in range(0, count, 8))
    ]
    return Students(chances(tallies), np.stack(packed, axis=-1), by_student)


def on_occasions(
    register: Register,
    mastered: Bool[ndarray, "draw cell"],
    terms: Float[ndarray, "draw term*skill student"],
    rng: np.random.Generator,
) -> Bool[ndarray, "draw occasion student"]:
    """Everyone's mastery on each occasion: their sitting's, or drawn from their curve if absent."""
    states = mastered.take(register.cell, axis=1)
    occasion, student = np.nonzero(register.cell < 0)
    by_term = np.moveaxis(terms.reshape(len(terms), -1, *register.knots.shape[1:]), 0, -1)
    skill, time = register.skill[occasion], register.time[occasion]
    chance = heights(by_term, register.knots, skill, student, time).T
    states[:, occasion, student] = rng.random(chance.shape, np.float32) < chance
    return states


class GrowthCounter:
    """Draws of the net gain in masters, first occasion to last, of each skill that can grow."""

    def __init__(self, register: Register) -> None:
        _, first, count = np.unique(register.skill, return_index=True, return_counts=True)
        ends = np.stack([first, first + count - 1])
        ends = ends[:, register.time[ends[1]] > register.time[ends[0]]]
        rows = ends.ravel()
        self._ends = register._replace(
            skill=register.skill[rows], time=register.time[rows], cell=register.cell[rows]
        )
        sat = np.logical_or.reduceat(register.cell >= 0, first)
        self._tested = sat[np.searchsorted(first, ends[0])]

    def draws(self, summary: Summary, rng: np.random.Generator) -> Float[ndarray, "draw skill"]:
        states = on_occasions(self._ends, summary.mastered, summary.terms, rng)
        before, after = np.split(states, 2, axis=1)
        gain = (after & self._tested).sum(axis=2) - (before & self._tested).sum(axis=2)
        # Less than one student of noise breaks ties, which ranks cannot have.
        return gain + rng.uniform(0, 0.01, gain.shape)
