"""RMA's convolution background: intensity = normal noise + exponential signal, with affy's estimates."""

from math import sqrt

import numpy as np
from scipy.special import erfcx

from survsieve.errors import InputError

GRID = 16384


def corrected(levels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The expected signal at each distinct intensity. `levels` increase, and each occurs `counts` times."""
    low = levels < density_mode(levels, counts)
    mean = density_mode(levels[low], counts[low])
    below, above = levels < mean, levels > mean
    _require_spread(levels[below])
    sigma = sqrt(2 * (counts[below] @ (levels[below] - mean) ** 2) / (counts[below].sum() - 1))
    typical_signal = density_mode(levels[above] - mean, counts[above])
    shifted = levels - mean - sigma**2 / typical_signal
    # pdf / cdf of the normal, in a form that neither underflows nor divides by zero in the lower tail
    return shifted + sigma * sqrt(2 / np.pi) / erfcx(-shifted / (sigma * sqrt(2)))


def density_mode(levels: np.ndarray, counts: np.ndarray) -> float:
    """The peak of an Epanechnikov density estimate, on preprocessCore's grids: another grid moves RMA's values."""
    _require_spread(levels)
    width = _bandwidth(levels, counts)
    low, high = levels[0] - 7 * width, levels[-1] + 7 * width
    position = (levels - low) / ((high - low) / (GRID - 1))
    left = np.minimum(position.astype(np.intp), GRID - 2)
    share = position - left
    mass = np.bincount(left, counts * (1 - share), 2 * GRID) + np.bincount(left + 1, counts * share, 2 * GRID)
    steps = np.arange(2 * GRID)
    distance = np.minimum(steps, 2 * GRID - steps) * (2 * (high - low) / (2 * GRID - 1))
    kernel = np.maximum(1 - distance**2 / (5 * width**2), 0)
    density = np.fft.irfft(np.fft.rfft(mass) * np.fft.rfft(kernel))[:GRID]
    points = np.linspace(low + 4 * width, high - 4 * width, GRID)
    return float(points[np.interp(points, np.linspace(low, high, GRID), density).argmax()])


def quantiles(levels: np.ndarray, counts: np.ndarray, probabilities: tuple[float, ...]) -> np.ndarray:
    """As `np.quantile` of the levels, each repeated by its count."""
    ends = np.cumsum(counts)
    position = (ends[-1] - 1) * np.array(probabilities)
    lower, upper = levels[np.searchsorted(ends, [np.floor(position), np.ceil(position)], side="right")]
    return lower + (upper - lower) * (position % 1)


def _bandwidth(levels: np.ndarray, counts: np.ndarray) -> float:
    n = counts.sum()
    deviation = sqrt(counts @ (levels - counts @ levels / n) ** 2 / (n - 1))
    first, third = quantiles(levels, counts, (0.25, 0.75))
    return 0.9 * (min(deviation, (third - first) / 1.34) or deviation) * n**-0.2


def _require_spread(levels: np.ndarray) -> None:
    if len(levels) < 2:
        raise InputError(
            "no background can be estimated: the scan is blank, or has values far outside a scanner's range"
        )
