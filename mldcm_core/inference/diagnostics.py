"""Rank-normalised split R-hat and bulk ESS (Vehtari et al. 2021), for thousands of quantities.

ArviZ gives the same numbers, and a test says so, but it takes them one quantity at a time, which
would cost a 24-skill fit more than its sampling does.
"""

from statistics import NormalDist

import numpy as np
from jaxtyping import Float
from numpy import ndarray


def r_hat_and_ess(
    draws: Float[ndarray, "quantity chain draw"],
) -> tuple[Float[ndarray, " quantity"], Float[ndarray, " quantity"]]:
    """The draws must be continuous, and even in number."""
    count, chains, length = draws.shape
    total = chains * length
    normal = NormalDist().inv_cdf
    scores = np.array([normal((rank + 0.625) / (total + 0.25)) for rank in range(total)], "f4")
    r_hat, ess = np.empty((2, count))
    step = max(1, 500_000 // total)
    for start in range(0, count, step):
        part = slice(start, start + step)
        flat = np.ascontiguousarray(draws[part]).reshape(-1, total)
        bulk, order = _normalise(flat, scores)
        middle = np.take_along_axis(flat, order[:, total // 2 - 1 : total // 2 + 1], axis=1)
        folded, _ = _normalise(np.abs(flat - middle.mean(axis=1, keepdims=True)), scores)
        bulk, folded = (halves.reshape(-1, 2 * chains, length // 2) for halves in (bulk, folded))
        r_hat[part] = np.maximum(_r_hat(bulk), _r_hat(folded))
        ess[part] = _ess(bulk)
    return r_hat, ess


def _normalise(flat: ndarray, scores: ndarray) -> tuple[ndarray, ndarray]:
    order = flat.argsort(axis=1)
    normalised = np.empty(flat.shape, np.float32)
    np.put_along_axis(normalised, order, scores, axis=1)
    return normalised, order


def _variances(halves: ndarray) -> tuple[ndarray, ndarray]:
    """Within chains, and over all of them."""
    length = halves.shape[-1]
    within = halves.var(axis=2, ddof=1).mean(axis=1)
    return within, within * (length - 1) / length + halves.mean(axis=2).var(axis=1, ddof=1)


def _r_hat(halves: ndarray) -> ndarray:
    within, overall = _variances(halves)
    return np.sqrt(overall / within)


def _ess(halves: ndarray) -> ndarray:
    _, chains, length = halves.shape
    within, overall = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=2, keepdims=True), 2 * length)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=1)
    covariance = np.fft.irfft(power)[:, : length - length % 2] / length
    correlation = 1 - (within[:, None] - covariance) / overall[:, None]
    correlation[:, 0] = 1
    # Geyer's initial monotone sequence: pairs of lags count until one is negative, and never rise.
    pairs = np.minimum.accumulate(correlation[:, ::2] + correlation[:, 1::2], axis=1)
    time = 2 * pairs.clip(0).sum(axis=1) - 1
    return chains * length / np.maximum(time, 1 / np.log10(chains * length))
