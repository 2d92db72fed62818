"""Run the chains side by side: warm up, then sample until converged."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from operator import methodcaller
from typing import Any

import numpy as np
from jaxtyping import Float
from numpy import ndarray

from mldcm_core.inference import convergence, parameters, tally
from mldcm_core.inference.chain import CHAINS, CHUNK, MAX_TREE_DEPTH, Tuning
from mldcm_core.inference.diagnostics import r_hat_and_ess
from mldcm_core.inference.messages import SHARED_DRAWS, Checks, FitTask, Fitted, Progress, Shared
from mldcm_core.inference.meter import Meter
from mldcm_core.inference.runner import Runner

_WINDOWS = ((1, 1.0, 4), (1, 0.7, 5), (2, 0.4, 6), (4, 0.2, 6), (2, 0.15, 6))
"""Warm-up, as (chunks, step-size gain, tree depth). The mass is re-estimated between windows."""
_TARGET_ACCEPTANCE = 0.8
_LONG_ENOUGH = 2.4
"""A trajectory of this many posterior SDs is not worth doubling, even if it has not turned."""
_FIRST_CHECK = 12
_LAST_CHECK = convergence.MAX_DRAWS // (CHAINS * tally.BATCH)
"""Both in batches a chain."""
_TICKS_A_BATCH = CHAINS * tally.BATCH // CHUNK
_WORST_FEW, _WORST_FEW_ERROR = 20, 0.0115
"""The mean Monte Carlo error to aim for among the least precise chances. With thousands of chances
just inside the limit, one of them would stray far between two seeds."""
_RESTARTS = 4
"""How often divergences may be answered by a smaller step and a fresh set of draws."""


def fit(task: FitTask, report: Callable[[Progress], None]) -> Fitted:
    meter = Meter(report)
    *streams, rng = np.random.default_rng(task.seed).spawn(CHAINS + 1)
    runners = [Runner(task, stream, meter.tick) for stream in streams]
    meter.plan("Warming up", 4 * _FIRST_CHECK * _TICKS_A_BATCH)
    tuning = _warm_up(runners)
    checks, diagnostics = _sample(runners, tuning, task.register.answered, meter)

    draws = _by_chain([runner.reported for runner in runners])
    described = parameters.describe_draws(draws.reshape(len(draws), -1))
    chunks = [chunk for runner in runners for chunk in runner.shared]
    shared = Shared(*map(np.concatenate, zip(*chunks, strict=True)))
    chosen = np.linspace(0, len(shared.gamma) - 1, min(checks.draws, SHARED_DRAWS)).astype(int)
    return Fitted(
        students=tally.finish([runner.tally for runner in runners], task.register, rng),
        shared=Shared(*(part[chosen] for part in shared)),
        parameters=np.column_stack([described, *diagnostics]),
        pooling_names=runners[0].pooling_names,
        checks=checks,
        versions={name: version(name) for name in ("jax", "numpyro", "numpy")},
    )


def _together(runners: list[Runner], method: str, *arguments: object) -> list[Any]:
    with ThreadPoolExecutor(len(runners)) as pool:
        return list(pool.map(methodcaller(method, *arguments), runners))


def _set_step_size(runners: list[Runner], factor: float = 1.0) -> None:
    step_size = factor * np.exp(np.mean([np.log(runner.chain.step_size) for runner in runners]))
    for runner in runners:
        runner.chain = runner.chain._replace(step_size=np.float32(step_size))


def _warm_up(runners: list[Runner]) -> Tuning:
    scale = np.ones_like(runners[0].chain.position)
    for window, (chunks, gain, depth) in enumerate(_WINDOWS):
        tuning = Tuning(scale, np.float32(gain), np.float32(_TARGET_ACCEPTANCE), np.int32(depth))
        variances = np.mean(_together(runners, "explore", tuning, chunks), axis=0)
        positions, gradients = np.sqrt(variances + 1e-10)
        # A few draws show how steep each direction is long before they show how wide. After that
        # the width alone is better: it keeps γ and G light, so that they follow the students.
        scale = (positions if window else np.sqrt(positions / gradients)).clip(1e-3, 10)
    _set_step_size(runners)
    return tuning._replace(gain=np.float32(0))


def _sample(
    runners: list[Runner], tuning: Tuning, answered: ndarray, meter: Meter
) -> tuple[Checks, tuple[ndarray, ndarray]]:
    batches, restarts = _FIRST_CHECK, 0
    meter.plan("Weighing the answers", 3 * batches * _TICKS_A_BATCH)
    while True:
        depth = math.ceil(math.log2(_LONG_ENOUGH / runners[0].chain.step_size))
        _together(
            runners,
            "sample",
            tuning._replace(depth=np.int32(np.clip(depth, 4, MAX_TREE_DEPTH))),
            batches,
        )
        draws = batches * tally.BATCH * CHAINS
        divergences = sum(runner.divergences for runner in runners)
        errors = np.sort(tally.mc_error([runner.tally for runner in runners])[answered])
        mc_error = float(errors.max(initial=0))
        worst_few = errors[-_WORST_FEW:].sum() / _WORST_FEW
        shortfall = max(mc_error / convergence.MAX_MC_ERROR, worst_few / _WORST_FEW_ERROR) ** 2
        if convergence.too_many_divergences(divergences, draws) and restarts < _RESTARTS:
            _set_step_size(runners, 0.7)
            _together(runners, "forget")
            batches, restarts = _FIRST_CHECK, restarts + 1
            meter.plan("Starting again with smaller steps", 3 * batches * _TICKS_A_BATCH)
            continue
        # The other rules cost more to check, so they wait until this one is met.
        if not shortfall > 1 or convergence.out_of_reach(shortfall, draws):
            r_hat, ess = r_hat_and_ess(_by_chain([runner.reported for runner in runners]))
            _, growth = r_hat_and_ess(_by_chain([runner.growth for runner in runners]))
            least = float(growth.min()) if len(growth) else None
            checks = Checks(
                float(r_hat.max()), float(ess.min()), least, mc_error, divergences, draws
            )
            shortfall = convergence.shortfall(checks)
            if not convergence.missed(checks) or convergence.out_of_reach(shortfall, draws):
                return checks, (r_hat, ess)
        # Shortfalls are worst cases of noisy estimates, so they overstate what is needed.
        more = math.ceil(batches * min(max(0.15, (shortfall - 1) / 2), 0.6))
        meter.plan("Making sure", max(2 * more, batches * (shortfall - 1)) * _TICKS_A_BATCH)
        batches = min(batches + more, _LAST_CHECK)


def _by_chain(chunks: list[list[ndarray]]) -> Float[ndarray, "quantity chain draw"]:
    return np.stack([np.concatenate(chain).T for chain in chunks], axis=1)
