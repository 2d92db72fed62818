"""Fits that run in the background, report their progress and can be cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.errors import FitCancelled, MldcmError
from mldcm_core.inference import fitting
from mldcm_core.inference.messages import Ask, Progress, WarmTask
from mldcm_core.inference.process import Worker, borrowed_worker
from mldcm_core.results.fit import Fit

Outcome = TypeVar("Outcome")

_at_once = threading.Semaphore(2)
"""On a shared server, further fits wait their turn."""


class Job(Generic[Outcome]):
    """Work for the worker, begun on creation."""

    def __init__(self, work: Callable[[Ask], Outcome]) -> None:
        self.progress = Progress(0.0, "Waiting to start")
        self._outcome: Future[Outcome] = Future()
        self.cancelled = False
        self._worker: Worker | None = None
        self._lock = threading.Lock()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def wait(self, seconds: float) -> bool:
        """Whether the job has ended, waiting this long at most for it to."""
        return bool(wait([self._outcome], seconds).done)

    def result(self, timeout: float | None = None) -> Outcome:
        """Wait for it. Raises FitCancelled, FitFailed, InputError or TimeoutError."""
        return self._outcome.result(timeout)

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            if self._worker:
                self._worker.kill()

    def _run(self, work: Callable[[Ask], Outcome]) -> None:
        try:
            while not _at_once.acquire(timeout=0.1):
                self._check()
            try:
                self.progress = Progress(0.0, "Preparing the model")
                outcome = work(self._ask)
            finally:
                _at_once.release()
            self._check()
            self.progress = Progress(1.0, "Done")
            self._outcome.set_result(outcome)
        except Exception as error:
            self._outcome.set_exception(error)

    def _check(self) -> None:
        if self.cancelled:
            raise FitCancelled("The fit was cancelled.")

    def _ask(self, task: object, begin: float, end: float) -> Any:
        with borrowed_worker() as worker:
            try:
                with self._lock:
                    self._check()
                    self._worker = worker
                worker.send(task)
                while isinstance(reply := worker.receive(), Progress):
                    fraction = max(begin + reply.fraction * (end - begin), self.progress.fraction)
                    self.progress = Progress(fraction, reply.stage)
            finally:
                with self._lock:
                    self._worker = None
                    self._check()
        return reply


def start_fit(
    classroom: Classroom,
    seed: int = 0,
    *,
    settings: Settings = DEFAULTS,
    calibrate_on: int = fitting.CALIBRATE_ON,
) -> Job[Fit]:
    return Job(partial(fitting.fit, classroom, settings, seed, calibrate_on))


def start_scoring(
    classroom: Classroom, calibration: bytes, *, course_start: float | None = None
) -> Job[Fit]:
    return Job(partial(fitting.score, classroom, calibration, course_start))


def warm_up(classroom: Classroom | None = None, settings: Settings = DEFAULTS) -> None:
    """Start a worker and compile for a class of this shape, without waiting for either."""

    def warm() -> None:
        # What goes wrong here goes wrong again in the fit, where somebody is listening.
        with suppress(MldcmError):
            task = fitting.warm_task(classroom, settings) if classroom else WarmTask()
            with borrowed_worker() as worker:
                worker.send(task)

    threading.Thread(target=warm, daemon=True).start()
