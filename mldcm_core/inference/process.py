"""The worker process, seen from outside. Importing this is cheap, so a worker can start early."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mldcm_core.errors import FitFailed

# XLA runs programs on a pool of NPROC threads. With fewer than the two chains they would take
# turns; more, or BLAS's own helpers, would only fight them for the cores.
_ENVIRONMENT = {"JAX_PLATFORMS": "cpu", "NPROC": "2", "OPENBLAS_NUM_THREADS": "1"}
_STOPPED = (
    "The fit stopped unexpectedly, perhaps because the computer ran out of memory. "
    "Nothing was lost: please try again."
)


class Worker:
    """One subprocess. It exits when its input closes, so it cannot outlive this process."""

    def __init__(self) -> None:
        # JAX's own settings, such as double precision, would change the compiled programs.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("JAX_", "XLA_"))}
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mldcm_core.inference.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(paths)},
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, task: object) -> None:
        assert self._process.stdin
        try:
            pickle.dump(task, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
        except OSError as error:
            raise FitFailed(_STOPPED) from error

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            message = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise FitFailed(_STOPPED) from error
        if isinstance(message, FitFailed):
            raise message
        return message

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)


_idle: list[Worker] = []
_lock = threading.Lock()


@contextmanager
def borrowed_worker() -> Iterator[Worker]:
    """The idle worker or a new one. After a clean use, one is kept warm for the next."""
    with _lock:
        worker = _idle.pop() if _idle else Worker()
    if not worker.alive:
        worker.close()
        worker = Worker()
    try:
        yield worker
    except BaseException:
        worker.close()
        raise
    with _lock:
        spare, _idle[:] = _idle[:], [worker]
    for other in spare:
        other.close()


def start_worker() -> None:
    """Have a worker import JAX now, while this process does something else."""
    with borrowed_worker():
        pass


@atexit.register
def stop_worker() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()
