"""Fits in progress. Each saves its results when it ends, whether or not anyone is watching."""

import logging
import threading
from contextlib import suppress

from mldcm_core.errors import FitFailed, MldcmError
from mldcm_core.inference import jobs
from mldcm_core.results.fit import Fit
from mldcm_core.store.class_file import ClassFile, State
from mldcm_core.store.gradebook import Gradebook

_running: dict[str, "Run"] = {}
_starting = threading.Lock()


class Run:
    """Once `finished` is set, there is either an `outcome` or an `error`."""

    def __init__(self, file: ClassFile, started: State, job: jobs.Job) -> None:
        self.file, self.started, self.job = file, started, job
        self.finished = threading.Event()
        self.outcome: tuple[Fit, State] | None = None
        self.error: MldcmError | None = None

    def _finish(self) -> None:
        try:
            fit = self.job.result()
            self.outcome = fit, self.file.save_fit(fit, self.started)
        except MldcmError as error:
            self.error = error
        except Exception:  # Nobody is above this thread to tell the user.
            logging.getLogger(__name__).exception("The fit failed")
            self.error = FitFailed("Something went wrong. The server's log has the details.")
        self.finished.set()
        with _starting:
            if _running.get(self.file.id) is self:
                del _running[self.file.id]


def prepare(book: Gradebook) -> None:
    """Check the class and compile for its size in the background, while the teacher reads on."""

    def warm_up() -> None:
        with suppress(MldcmError):  # The teacher hears of it on asking for results.
            jobs.warm_up(book.classroom, book.settings)

    threading.Thread(target=warm_up, daemon=True).start()


def running(file: ClassFile) -> Run | None:
    run = _running.get(file.id)
    return run if run and not run.finished.is_set() else None


def start(file: ClassFile, state: State, book: Gradebook) -> Run:
    """Fit the class, or score it from a calibration. A fit of older data gives way."""
    classroom = book.classroom
    with _starting:
        if earlier := running(file):
            if earlier.started.basis == state.basis:
                return earlier
            earlier.job.cancel()
            earlier.finished.wait()
        if book.calibration:
            job = jobs.start_scoring(classroom, book.calibration)
        else:
            job = jobs.start_fit(classroom, settings=book.settings)
        run = _running[file.id] = Run(file, state, job)
    threading.Thread(target=run._finish, daemon=True).start()
    return run
