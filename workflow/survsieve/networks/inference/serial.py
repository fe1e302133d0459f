"""How many independent samples an autocorrelated series is worth."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import fft

from survsieve.data import Floats, Ints
from survsieve.networks.observations import Observations, observe_nodes, without_outcome
from survsieve.networks.result import symmetric

BATCH_VALUES = 500_000


def _spectra(series: Floats) -> Any:
    """Of centred rows scaled to unit length, padded so that lags do not wrap around."""
    length = np.maximum(np.linalg.norm(series, axis=1, keepdims=True), 1e-300)
    return fft.rfft(series / length, 2 * fft.next_fast_len(series.shape[1]))


def _autocorrelations(spectra: Any, length: int) -> tuple[Floats, Ints]:
    """Lags 1 to T - 2, zero beyond twice the run that can be told from noise; and how many are kept.

    Sample autocorrelations are too small, from the shorter overlap at each lag and from the estimated mean.
    Left so, and cut where the run ends, they give 95% intervals that cover 88-94% on short series.
    """
    lags = np.arange(1, length - 1)
    values = fft.irfft(np.square(np.abs(spectra)))[:, lags]
    run = np.logical_and.accumulate(np.abs(values) > 1.96 / np.sqrt(length), axis=1).sum(axis=1)
    kept = lags <= 2 * run[:, None]
    variance_of_mean = np.maximum(1 + 2 * (values * kept).sum(axis=1, keepdims=True), 0) / length
    return (values * length / (length - lags) + (1 - values) * variance_of_mean) * kept, kept.sum(axis=1)


def _pair_sizes(first: Floats, second: Floats) -> Floats:
    """1 / Var(z) for paired rows, by the xDF formula of Afyouni, Smith and Nichols."""
    length = first.shape[1]
    x, y = _spectra(first), _spectra(second)
    (a, a_lags), (b, b_lags) = _autocorrelations(x, length), _autocorrelations(y, length)
    cross = fft.irfft(x * y.conj())
    reach = np.maximum(a_lags, b_lags)[:, None]
    lags = np.arange(1, reach.max() + 1)
    r, a, b = cross[:, :1], a[:, lags - 1], b[:, lags - 1]
    ahead, behind = cross[:, lags] * (lags <= reach), cross[:, -lags] * (lags <= reach)
    terms = (
        r**2 * (a**2 + b**2 + ahead**2 + behind**2)
        - 2 * r * (a + b) * (ahead + behind)
        + 2 * (a * b + ahead * behind)
    )
    unlinked = np.maximum(1 - r[:, 0] ** 2, 1e-6) ** 2
    inflated = length - 1 + terms @ (length - 1.0 - lags) / unlinked
    return length**2 / np.maximum(inflated, length)


def pair_sizes(
    data: Observations, series: Callable[[Ints, Ints], tuple[Floats, Floats]] | None = None
) -> Floats:
    """The effective size of every pair. `series` gives the two series of some pairs, if not their columns."""
    first, second = np.triu_indices(data.p, 1)
    step = max(BATCH_VALUES // len(data.Z), 1)
    sizes: list[Floats] = [np.empty(0)]
    for start in range(0, len(first), step):
        i, j = first[start : start + step], second[start : start + step]
        sizes.append(_pair_sizes(*(series(i, j) if series else (data.Z.T[i], data.Z.T[j]))))
    return np.concatenate(sizes)


def typical_size(data: Observations) -> float:
    """One size for a whole network: Bartlett's, for two unlinked series of average autocorrelation."""
    if not data.serial:
        return data.n
    length = len(data.Z)
    average = _autocorrelations(_spectra(data.Z.T), length)[0].mean(axis=0)
    return max(data.n / float(1 + 2 * (1 - np.arange(1, length - 1) / length) @ average**2), 2.0)


def block_length(data: Observations) -> int:
    """For the bootstrap: long enough to span the memory of a typical series."""
    length = len(data.Z)
    memory = np.median(_autocorrelations(_spectra(data.Z.T), length)[1])
    return max(min(round(max(length ** (1 / 3), memory)), length // 4), 1)


def effective_sample_size(X: Any) -> Floats:
    """p x p: the number of independent samples behind each correlation of the series in X's columns."""
    data = observe_nodes(without_outcome(X), serial=True)
    return symmetric(pair_sizes(data), data.p)
