"""Progress through work whose length is only learnt along the way."""

import threading
import time
from collections.abc import Callable

from mldcm_core.inference.messages import Progress

_SECONDS_BETWEEN_REPORTS = 0.05


class Meter:
    def __init__(self, report: Callable[[Progress], None]) -> None:
        self._report = report
        self._lock = threading.Lock()
        self._fraction = self._per_tick = self._reported_at = 0.0
        self._stage = ""

    def plan(self, stage: str, ticks: float) -> None:
        """Share what is left of the bar among the ticks that are now expected to remain."""
        self._stage, self._per_tick = stage, (1 - self._fraction) / ticks

    def tick(self) -> None:
        with self._lock:
            self._fraction += self._per_tick
            if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
                self._reported_at = time.monotonic()
                self._report(Progress(min(self._fraction, 1.0), self._stage))
