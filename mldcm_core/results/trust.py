"""Whether a fit can be trusted, in plain words."""

from mldcm_core.results.fit import Fit

PROVISIONAL = "Provisional: the fit did not converge."
OUT_OF_DATE = "Out of date: the class has changed since this fit."


def export_warnings(fit: Fit, stale: bool = False) -> list[str]:
    """What every file made from this fit must carry."""
    return [PROVISIONAL] * (not fit.diagnostics.converged) + [OUT_OF_DATE] * stale
