"""The worker process: `python -m mldcm_core.inference.worker`. Only this process imports JAX."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from mldcm_core.errors import FitFailed
from mldcm_core.inference.messages import FitTask, ScoreTask, WarmTask


def main() -> None:
    # Ctrl+C is the parent's to handle, and a library's stray print must not reach the channel.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # On Windows, loading a compiled library hangs while another thread is reading standard input.
    inbox = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    tasks: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[inbox, tasks], daemon=True).start()
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pickle.dump(message, channel, pickle.HIGHEST_PROTOCOL)
            channel.flush()

    task = WarmTask()
    while True:
        if not isinstance(task, WarmTask):
            try:
                send(_perform(task, send))
            except Exception as error:
                send(FitFailed(f"The fit could not be completed ({type(error).__name__}: {error})"))
        elif tasks.empty():
            # What goes wrong here goes wrong again in the fit, where somebody is listening.
            with suppress(Exception):
                _perform(task, send)
        task = tasks.get()


def _perform(task: FitTask | ScoreTask | WarmTask, send: Any) -> object:
    import jax

    from mldcm_core.inference import runner, sampler, scorer

    # Each chain's thread then waits for its own program, not in one queue with the other's.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    jax.devices()
    if isinstance(task, FitTask):
        return sampler.fit(task, send)
    if isinstance(task, ScoreTask):
        return scorer.score(task, send)
    return task.variant and task.design and runner.load_programs(task.variant, task.design)


def _listen(inbox: BinaryIO, tasks: SimpleQueue[Any]) -> None:
    """Queue tasks until the parent goes away, then stop at once, even in mid-fit."""
    try:
        while True:
            tasks.put(pickle.load(inbox))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
