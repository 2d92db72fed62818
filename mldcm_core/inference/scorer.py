"""Score students from a calibration, going through its draws so as to carry its uncertainty."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np

from mldcm_core.inference import programs, tally
from mldcm_core.inference.chain import CHAINS, CHUNK, TRANSITIONS_A_DRAW, Held, Walkers, key_from
from mldcm_core.inference.messages import Progress, ScoreTask, Shared, Students
from mldcm_core.inference.meter import Meter

_WARM_UP_GAINS = (0.6, 0.3, 0.1)
_TYPICAL_INFORMATION = 0.1
"""Roughly what a student's answers add to the precision of one effect, in log-odds."""


def score(task: ScoreTask, report: Callable[[Progress], None]) -> Students:
    meter = Meter(report)
    held, per_call = _held(task.shared), CHUNK // TRANSITIONS_A_DRAW
    calls = [
        Held(*(part[start : start + per_call] for part in held))
        for start in range(0, len(held.gamma), per_call)
    ]
    students, groups = len(task.streams), jax.device_put(task.design.tiles)
    z, step_size = np.zeros((held.gamma.shape[1], students), "f4"), np.full(students, 0.4, "f4")
    start = Walkers(z, step_size, task.streams, np.uint32(0))
    *streams, rng = np.random.default_rng(task.streams).spawn(CHAINS + 1)
    key = np.zeros(2, np.uint32)
    advance = programs.load("effects.advance", groups, calls[0], start, np.float32(0), key)
    meter.plan("Scoring the students", len(calls))

    def run(chain: int) -> tally.Tally:
        own, counted = calls[chain::CHAINS], tally.Tally(task.draws_kept // CHAINS)
        walkers = start._replace(steps=np.uint32(chain << 24))
        for draws, gain in zip(own[::-1], _WARM_UP_GAINS, strict=False):
            walkers, _ = advance(groups, draws, walkers, np.float32(gain), key)
        batch = []
        for draws in own:
            walkers, summary = advance(
                groups, draws, walkers, np.float32(0), key_from(streams[chain])
            )
            batch.append(jax.tree.map(np.asarray, summary))
            meter.tick()
            if len(batch) * CHUNK == tally.BATCH:
                counted.add(batch)
                batch = []
        return counted

    with ThreadPoolExecutor(CHAINS) as pool:
        return tally.finish(list(pool.map(run, range(CHAINS))), task.register, rng)


def _held(shared: Shared) -> Held:
    """Square roots of G that vary smoothly between draws, scaled to suit one step size."""
    covariance = shared.covariance.astype(float)
    covariance += np.eye(covariance.shape[1]) * (1e-5 * covariance + 1e-8)
    mean = covariance.mean(axis=0)
    _, singular, axes = np.linalg.svd(np.linalg.cholesky(mean))
    precision = 1 / (1 + _TYPICAL_INFORMATION * singular**2)
    root = np.linalg.cholesky(covariance) @ axes.T * np.sqrt(precision)
    prior_precision = np.tile(precision[:, None], (len(root), 1, 1))
    held = Held(shared.logits, shared.gamma, root, prior_precision)
    return Held(*(part.astype(np.float32) for part in held))
