"""Every model fitted in turn to a class with some sittings hidden, in the background."""

import threading
from concurrent.futures import Future, wait
from dataclasses import replace

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.settings import DEFAULTS, MODELS, Settings
from mldcm_core.errors import FitCancelled, FitFailed, InputError
from mldcm_core.inference import jobs
from mldcm_core.inference.fitting import CALIBRATE_ON
from mldcm_core.inference.messages import Progress
from mldcm_core.results import held_out, ranking
from mldcm_core.results.fit import Fit


class Contest:
    """Begun on creation, and followed as a `jobs.Job` is. All settings but the model are kept.

    Raises CannotCheck for a class with too little to hide. The fits are ranked and never saved.
    """

    def __init__(
        self,
        classroom: Classroom,
        seed: int = 0,
        *,
        settings: Settings = DEFAULTS,
        calibrate_on: int = CALIBRATE_ON,
    ) -> None:
        self._classroom, self._hidden = classroom, ranking.sittings_to_hide(classroom)
        self._running: tuple[str, jobs.Job] | None = None
        self._outcome: Future[ranking.Ranking] = Future()
        self._lock = threading.Lock()
        self.cancelled = False
        threading.Thread(target=self._run, args=[seed, settings, calibrate_on], daemon=True).start()

    @property
    def progress(self) -> Progress:
        if (running := self._running) is None:
            return Progress(1.0, "Done") if self.done else Progress(0.0, "Hiding sittings")
        model, job = running
        fraction = (list(MODELS).index(model) + job.progress.fraction) / len(MODELS)
        return Progress(fraction, f"Trying {model}")

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def wait(self, seconds: float) -> bool:
        return bool(wait([self._outcome], seconds).done)

    def result(self, timeout: float | None = None) -> ranking.Ranking:
        """Raises FitCancelled, or the error that every model met."""
        return self._outcome.result(timeout)

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            if running := self._running:
                running[1].cancel()

    def _run(self, seed: int, settings: Settings, calibrate_on: int) -> None:
        try:
            self._outcome.set_result(self._rank(seed, settings, calibrate_on))
        except Exception as error:
            self._outcome.set_exception(error)
        self._running = None

    def _rank(self, seed: int, settings: Settings, calibrate_on: int) -> ranking.Ranking:
        rest = held_out.without(self._classroom, self._hidden)
        outcomes: dict[str, Fit | str] = {}
        errors = []
        for model in MODELS:
            with self._lock:
                if self.cancelled:
                    raise FitCancelled("The comparison was cancelled.")
                job = jobs.start_fit(
                    rest, seed, settings=replace(settings, model=model), calibrate_on=calibrate_on
                )
                self._running = model, job
            try:
                outcomes[model] = job.result()
            except (InputError, FitFailed) as error:
                outcomes[model] = str(error)
                errors.append(error)
        if len(errors) == len(MODELS):
            raise errors[0]
        return ranking.rank(self._classroom, self._hidden, outcomes)
