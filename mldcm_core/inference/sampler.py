"""Run the chains side by side: warm up, then sample until converged."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any

import jax
import numpy as np
from numpy import ndarray

from mldcm_core.inference import convergence, parameters, programs, tally
from mldcm_core.inference.chain import CHAINS, CHUNK, Chain, Steps, Tuning, key_from
from mldcm_core.inference.diagnostics import r_hat_and_ess
from mldcm_core.inference.messages import Checks, FitTask, Fitted, Progress, Shared, draws_to_keep
from mldcm_core.model.design import Design

E = lambda k, d: eval(os.environ.get(k, d))
_WINDOWS = E("WIN", "((1, 1.0, 4), (1, 0.7, 5), (2, 0.4, 6), (4, 0.2, 7), (2, 0.1, 9))")
"""Warm-up, as (chunks, step-size gain, tree depth). The mass is re-estimated between windows."""
_TARGET_ACCEPTANCE = E("ACC", "0.8")
_FIRST_CHECK = 10
"""Batches a chain."""
_SHARED_DRAWS = 256


def load_programs(design: Design) -> tuple[ndarray, Callable[..., Any], Callable[..., Any]]:
    """Where chains start, and the compiled `advance` and `describe`."""
    origin = np.asarray(programs.load("nuts.origin", design)(design))
    key, number = np.zeros(2, np.uint32), np.float32(0)
    state = Chain(origin, number, origin, number), Tuning(origin, number, number, np.int32(0))
    with ThreadPoolExecutor() as pool:
        advance = pool.submit(programs.load, "nuts.advance", design, *state, key)
        describe = programs.load("nuts.describe", design, np.tile(origin, (CHUNK, 1)), key)
        return origin, advance.result(), describe


class _Runner:
    """One chain and what it has drawn. Each has its own random stream, so timing cannot matter."""

    def __init__(self, task: FitTask, rng: np.random.Generator, tick: Callable[[], None]) -> None:
        self.task, self.rng, self.tick = task, rng, tick
        origin, self._advance, self._describe = load_programs(task.design)
        self.design = jax.device_put(task.design)
        start = origin + rng.uniform(-0.5, 0.5, origin.shape).astype(np.float32)
        self.chain = Chain(start, np.float32(np.inf), 0 * start, np.float32(0.01))
        self.chain = self.chain._replace(potential=np.float32(1e30))
        self.growth_counter = tally.GrowthCounter(task.register)
        self.leapfrogs = 0
        self.forget()

    def forget(self) -> None:
        occasions, students = self.task.register.cell.shape
        keep = draws_to_keep(students, len(self.task.design.grows), occasions)
        self.tally = tally.Tally(keep // CHAINS)
        self.shared: list[Shared] = []
        self.reported: list[ndarray] = []
        self.growth: list[ndarray] = []
        self.divergences = 0

    def advance(self, tuning: Tuning) -> Steps:
        self.chain, steps = self._advance(self.design, self.chain, tuning, key_from(self.rng))
        self.tick()
        self.leapfrogs += np.asarray(steps.leapfrogs).sum()
        return steps

    def explore(self, tuning: Tuning, chunks: int) -> ndarray:
        """`[position or gradient, draw, parameter]` of a warm-up window."""
        return np.concatenate([np.array(self.advance(tuning)[:2]) for _ in range(chunks)], axis=1)

    def sample(self, tuning: Tuning, batches: int) -> None:
        while self.tally.batches < batches:
            summaries = []
            for _ in range(tally.BATCH // CHUNK):
                steps = self.advance(tuning)
                described = self._describe(self.design, steps.position, key_from(self.rng))
                summary, shared, pools = jax.tree.map(np.asarray, described)
                summaries.append(summary)
                self.pooling_names = list(pools)
                reported = parameters.reported(shared, self.task.reporting)
                self.reported.append(np.column_stack([reported, *pools.values()]).astype("f4"))
                self.shared.append(Shared(*(part[1::2].copy() for part in shared)))
                self.growth.append(self.growth_counter.draws(summary, self.rng))
                self.divergences += int(np.asarray(steps.diverged).sum())
            self.tally.add(summaries)


def fit(task: FitTask, report: Callable[[Progress], None]) -> Fitted:
    report(Progress(0.0, "Preparing the model"))
    *streams, rng = np.random.default_rng(task.seed).spawn(CHAINS + 1)
    runners = [_Runner(task, stream, lambda: None) for stream in streams]
    import time

    t0 = time.process_time()
    with ThreadPoolExecutor(CHAINS) as pool:
        scale = np.ones_like(runners[0].chain.position)
        for number, (chunks, gain, depth) in enumerate(_WINDOWS):
            tuning = Tuning(
                scale, np.float32(gain), np.float32(_TARGET_ACCEPTANCE), np.int32(depth)
            )
            windows = np.array(list(pool.map(lambda r: r.explore(tuning, chunks), runners)))
            if number < len(_WINDOWS) - 1:
                vx, vg = windows[:, :, 4:].var(axis=2).mean(axis=0) + 1e-8
                w = E("W", "0.5") if number > 1 else 0.5
                scale = np.sqrt(vx**w / vg ** (1 - w)).clip(1e-3, 10).astype("f4")
        step = np.float32(np.exp(np.mean([np.log(r.chain.step_size) for r in runners])))
        for r in runners:
            r.chain = r.chain._replace(step_size=step)
        warm = runners[0].leapfrogs
        t1 = time.process_time()
        tuning = tuning._replace(gain=np.float32(0), depth=np.int32(E("DEPTH", "9")))
        batches = E("B", "10")
        while True:
            list(pool.map(lambda r: r.sample(tuning, batches), runners))
            draws = np.array([np.concatenate(r.reported) for r in runners]).transpose(2, 0, 1)
            r_hat, ess = r_hat_and_ess(draws)
            growth = np.array([np.concatenate(r.growth) for r in runners]).transpose(2, 0, 1)
            checks = Checks(
                float(r_hat.max()),
                float(ess.min()),
                float(r_hat_and_ess(growth)[1].min()) if len(growth) else None,
                float(tally.mc_error([r.tally for r in runners]).max()),
                sum(r.divergences for r in runners),
                draws[0].size,
            )
            if (
                not convergence.missed(checks)
                or checks.draws >= convergence.MAX_DRAWS
                or "B" in os.environ
            ):
                break
            batches = int(np.ceil(batches * min(max(convergence.shortfall(checks), 1.15), 1.6)))
    if "TUNE" in os.environ:
        print(
            f"  step {step:.3f} warm {warm} lf/draw {(runners[0].leapfrogs - warm) / checks.draws * 2:.0f} total {runners[0].leapfrogs} cpu/2 {(t1 - t0) / 2:.1f}+{(time.process_time() - t1) / 2:.1f}",
            end=" ",
        )
    shared = [part for r in runners for part in r.shared]
    every = Shared(*map(np.concatenate, zip(*shared, strict=True)))
    chosen = np.linspace(0, len(every.gamma) - 1, _SHARED_DRAWS).astype(int)
    return Fitted(
        students=tally.finish([r.tally for r in runners], task.register, rng),
        shared=Shared(*(part[chosen] for part in every)),
        parameters=np.column_stack(
            [parameters.describe_draws(draws.reshape(len(draws), -1)), r_hat, ess]
        ),
        pooling_names=runners[0].pooling_names,
        checks=checks,
        versions={name: version(name) for name in ("jax", "numpyro", "numpy")},
    )
