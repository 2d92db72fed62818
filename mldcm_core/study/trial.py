"""The held-out comparison as a background job. Its refit is compared and never saved."""

from functools import cached_property

from mldcm_core.inference import jobs
from mldcm_core.results import held_out
from mldcm_core.results.checks import CannotCheck, Unavailable, attempt
from mldcm_core.results.fit import Fit


class Trial:
    """Begun on creation. A class that was scored is scored again, from its `calibration`."""

    def __init__(self, fit: Fit, calibration: bytes | None = None) -> None:
        self._classroom = fit.classroom
        self._hidden = held_out.answers_to_hide(fit.classroom)
        rest = held_out.without(fit.classroom, self._hidden)
        if fit.diagnostics.method != "scored":
            self.job = jobs.start_fit(rest, fit.diagnostics.seed, settings=fit.settings)
        elif calibration:
            self.job = jobs.start_scoring(rest, calibration)
        else:
            raise CannotCheck("Update the results first: this check needs their calibration.")

    @cached_property
    def outcome(self) -> held_out.Comparison | Unavailable:
        """Waits for the job."""
        return attempt(self._compare)

    def _compare(self) -> held_out.Comparison:
        refit = self.job.result()
        return held_out.compare(
            self._classroom, self._hidden, refit.p_correct, refit.diagnostics.converged
        )
