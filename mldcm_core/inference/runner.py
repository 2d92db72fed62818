"""One Markov chain and what it has drawn."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import numpy as np
from jaxtyping import Float
from numpy import ndarray

from mldcm_core.inference import parameters, programs
from mldcm_core.inference.chain import CHAINS, CHUNK, Chain, Steps, Tuning, key_from
from mldcm_core.inference.messages import SHARED_DRAWS, FitTask, Shared, draws_to_keep
from mldcm_core.inference.tally import BATCH, GrowthCounter, Tally
from mldcm_core.model.design import Design, Variant


def load_programs(
    variant: Variant, design: Design
) -> tuple[ndarray, Callable[..., Any], Callable[..., Any]]:
    """Where chains start, and the compiled `advance` and `describe`."""
    origin = np.asarray(programs.load("nuts.origin", variant, design)(design))
    key, number = np.zeros(2, np.uint32), np.float32(0)
    state = Chain(origin, number), Tuning(origin, number, number, np.int32(0))
    with ThreadPoolExecutor() as pool:
        advance = pool.submit(programs.load, "nuts.advance", variant, design, *state, key)
        positions = np.tile(origin, (CHUNK, 1))
        describe = pool.submit(programs.load, "nuts.describe", variant, design, positions, key)
    return origin, advance.result(), describe.result()


class Runner:
    """Each has its own random stream, so how the threads are scheduled changes nothing."""

    def __init__(self, task: FitTask, rng: np.random.Generator, tick: Callable[[], None]) -> None:
        self._task, self._rng, self._tick = task, rng, tick
        origin, self._advance, self._describe = load_programs(task.reporting.variant, task.design)
        self._design = jax.device_put(task.design)
        self._growth_counter = GrowthCounter(task.register)
        start = origin + rng.uniform(-0.5, 0.5, origin.shape).astype(np.float32)
        self.chain = Chain(start, np.float32(0.02))
        self.pooling_names: list[str] = []
        self.forget()

    def forget(self) -> None:
        """Drop the draws, and stay where the chain is."""
        occasions, students = self._task.register.cell.shape
        skills, variant = len(self._task.design.grows), self._task.reporting.variant
        keep = draws_to_keep(students, skills, occasions, variant)
        self.tally = Tally(keep // CHAINS)
        self.shared: list[Shared] = []
        self.reported: list[ndarray] = []
        self.growth: list[ndarray] = []
        self.divergences = 0

    def explore(self, tuning: Tuning, chunks: int) -> Float[ndarray, "2 parameter"]:
        """A window of warm-up: the variance of its positions and of its gradients."""
        visited = np.concatenate([np.array(self._step(tuning)[:2]) for _ in range(chunks)], axis=1)
        return visited[:, CHUNK // 4 :].var(axis=1)

    def sample(self, tuning: Tuning, batches: int) -> None:
        """Go on until there are this many batches."""
        while self.tally.batches < batches:
            summaries = []
            for _ in range(BATCH // CHUNK):
                steps = self._step(tuning)
                described = self._describe(self._design, steps.position, key_from(self._rng))
                summary, (shared, sites) = jax.tree.map(np.asarray, described)
                summaries.append(summary)
                pools = dict(parameters.pooling(sites, self._task.reporting))
                self.pooling_names = list(pools)
                reported = parameters.reported(shared, self._task.reporting)
                self.reported.append(np.column_stack([reported, *pools.values()]))
                thinning = 1 if len(self.shared) * CHUNK * CHAINS < SHARED_DRAWS else 4
                self.shared.append(Shared(*(part[::thinning].copy() for part in shared)))
                self.growth.append(self._growth_counter.draws(summary, self._rng))
                self.divergences += int(np.asarray(steps.diverged).sum())
            self.tally.add(summaries)

    def _step(self, tuning: Tuning) -> Steps:
        self.chain, steps = self._advance(self._design, self.chain, tuning, key_from(self._rng))
        self._tick()
        return steps
