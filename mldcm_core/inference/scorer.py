"""Score students from a calibration, going through its draws so as to carry its uncertainty."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter

import jax
import numpy as np
from jaxtyping import Int
from numpy import ndarray

from mldcm_core.inference import programs, tally
from mldcm_core.inference.chain import CHAINS, CHUNK, Held, Summary, Walkers, key_from
from mldcm_core.inference.convergence import MAX_DRAWS, MAX_MC_ERROR
from mldcm_core.inference.messages import Progress, ScoreTask, Shared, Students
from mldcm_core.inference.meter import Meter
from mldcm_core.model.design import Design

_WARM_UP_GAINS = (0.5, 0.1)
_MOST_TRANSITIONS = 12
_TYPICAL_INFORMATION = 0.1
"""Roughly what a student's answers add to the precision of one effect, in log-odds."""


def score(task: ScoreTask, report: Callable[[Progress], None]) -> Students:
    """Each student's chances are those of the first pass after which their own were precise."""
    meter = Meter(report)
    held = _held(task.shared)
    calls = [
        jax.tree.map(itemgetter(slice(start, start + CHUNK)), held)
        for start in range(0, len(held.gamma), CHUNK)
    ]
    *streams, rng = np.random.default_rng(task.streams).spawn(CHAINS + 1)
    chains = [_Walk(task, calls[n::CHAINS], n, stream) for n, stream in enumerate(streams)]
    tallies = [chain.tally for chain in chains]
    of_cell, of_slot = _owners(task.design)
    with ThreadPoolExecutor(CHAINS) as pool:

        def go_through_draws() -> None:
            meter.plan("Scoring the students", 1.5 * len(calls))
            list(pool.map(lambda chain: chain.go_through_draws(meter.tick), chains))

        go_through_draws()
        students = tally.finish(tallies, task.register, rng)
        for _ in range(MAX_DRAWS // len(held.gamma) - 1):
            answered = task.register.answered
            unsure = of_cell[answered][students.chances.mc_error[answered] > MAX_MC_ERROR]
            if not len(unsure):
                break
            go_through_draws()
            for old, new in zip(students.chances, tally.chances(tallies), strict=True):
                owners = of_slot if old is students.chances.p_correct else of_cell
                np.copyto(old, new, where=np.isin(owners, unsure))
    return students


class _Walk:
    """One chain for every student, over a share of the calibration's draws."""

    def __init__(
        self, task: ScoreTask, calls: list[Held], number: int, rng: np.random.Generator
    ) -> None:
        self._calls, self._rng = calls, rng
        self._design = jax.device_put(task.design._replace(forms=np.zeros(0, np.float32)))
        self.tally = tally.Tally(task.draws_kept // CHAINS)
        z = np.zeros((calls[0].root.shape[2], len(task.streams)), np.float32)
        # Chains count their steps from far apart, and so draw different random numbers.
        self._walkers = Walkers(z, z[0] + 0.4, task.streams, np.uint32(number << 24))
        arguments = self._design, calls[0], self._walkers, np.float32(0), key_from(rng)
        self._advance = programs.load("effects.advance", task.variant, *arguments)

    def go_through_draws(self, tick: Callable[[], None]) -> None:
        if not self.tally.batches:
            for draws, gain in zip(self._calls[::-1], _WARM_UP_GAINS, strict=False):
                self._step(draws, gain)
        per_batch = tally.BATCH // CHUNK
        for start in range(0, len(self._calls), per_batch):
            self.tally.add([self._step(draws, 0) for draws in self._calls[start:][:per_batch]])
            for _ in range(per_batch):
                tick()

    def _step(self, draws: Held, gain: float) -> Summary:
        arguments = self._design, draws, self._walkers, np.float32(gain), key_from(self._rng)
        self._walkers, summary = self._advance(*arguments)
        return jax.tree.map(np.asarray, summary)


def _owners(design: Design) -> tuple[Int[ndarray, " cell"], Int[ndarray, " slot"]]:
    seats = np.arange(design.seated.size).reshape(design.seated.shape)

    def spread_over(field: str) -> ndarray:
        rows = [tiles.page.repeat(getattr(tiles, field).shape[1]) for tiles in design.tiles]
        return seats[np.concatenate(rows)].ravel()

    return spread_over("time"), spread_over("right")


def _held(shared: Shared) -> Held:
    """Square roots of the covariance that vary smoothly between draws, along its mean's axes."""
    covariance = shared.covariance.astype(float)
    covariance += np.eye(covariance.shape[1]) * (1e-5 * covariance + 1e-8)
    axes = np.linalg.svd(np.linalg.cholesky(covariance.mean(axis=0))).Vh.T
    root = (np.linalg.cholesky(covariance) @ axes).astype(np.float32)
    scale = 1 / np.sqrt(1 + _TYPICAL_INFORMATION * (root**2).sum(axis=1))
    # The less sure the calibration, the further each new draw throws every student's effects.
    throw = np.sqrt(shared.gamma.var(axis=0) + root.var(axis=0).sum(axis=1))
    transitions = np.clip(round(2.5 * throw[throw > 1e-3].mean()), 1, _MOST_TRANSITIONS)
    each = np.full(len(root), transitions, np.int32)
    return Held(shared.answering, shared.gamma, shared.offsets, root, scale[..., None], each)
