"""Bounds on the expected false picks of stability selection (Meinshausen and Buhlmann; Shah and Samworth)."""

import math
from functools import lru_cache

import numpy as np

from survsieve.data import Floats

STABS_TOLERANCE = 2.0**-13  # of R's optimize; an exact search gives bounds up to a few percent larger


@lru_cache(maxsize=4096)
def false_picks(size: float, threshold: float, p: int, pairs: int, assumption: str) -> float:
    """`size` is the mean number of features per half-sample. Infinite where the bound does not hold."""
    share, step = size / p, 1 / (2 * pairs)
    if assumption == "none":
        return size * share / (2 * threshold - 1)
    if assumption == "r-concave":
        votes = math.ceil(2 * pairs * threshold - 1e-9)
        both = _heaviest_tail(share**2, votes - pairs, pairs, -1 / 2)
        return p * min(1.0, both, _heaviest_tail(share, votes, 2 * pairs, -1 / 4))
    if threshold > 3 / 4:
        return size * share * 4 * (1 - threshold + step) / (1 + 2 * step)
    if threshold <= 1 / 2 + min(share**2, step + 3 / 4 * share**2) or threshold < 1 / 2 + 2 * step - 1e-9:
        return math.inf
    return size * share / (2 * (2 * threshold - 1 - step))


def _heaviest_tail(share: float, votes: int, trials: int, r: float) -> float:
    """The largest P(X >= votes) of an r-concave law on 0..trials with mean share * trials.

    The extreme laws have mass (a + i)^(1/r) up to some k and what is left at k + 1.
    """
    mean = share * trials
    first = math.ceil(2 * mean) + 1
    if votes < first or first >= trials:
        return 1.0
    from scipy.optimize import brentq, minimize_scalar  # slow to load, and only this bound needs it

    counts = np.arange(trials + 1)

    def mass(a: float, k: int) -> Floats:
        return (1 + counts[: k + 1] / a) ** (1 / r)

    def nothing_left_at(k: int) -> float:
        return brentq(lambda a: mass(a, k) @ (counts[: k + 1] - mean), 1e-12, 1e12, xtol=1e-14, maxiter=500)

    def below(a: float, k: int) -> float:
        weights = mass(a, k)
        return (k + 1 - mean) * weights[:votes].sum() / (weights @ (k + 1 - counts[: k + 1]))

    ends = {k: nothing_left_at(k) for k in range(max(first, votes - 1), trials + 1)}
    searches = (
        minimize_scalar(
            below, bounds=sorted((ends[k + 1], ends[k])), args=(k,), options={"xatol": STABS_TOLERANCE}
        )
        for k in list(ends)[:-1]
    )
    return 1 - float(min(search.fun for search in searches))


def largest_size(threshold: float, bound: float, p: int, pairs: int, assumption: str) -> int:
    """0 if even one feature per half-sample breaks the bound."""
    low, high = 0, p
    while low < high:
        middle = (low + high + 1) // 2
        holds = false_picks(middle, threshold, p, pairs, assumption) <= bound * (1 + 1e-12)
        low, high = (middle, high) if holds else (low, middle - 1)
    return low


def lowest_threshold(size: float, bound: float, p: int, pairs: int, assumption: str) -> float:
    """The least attainable frequency that keeps the bound; infinite if none does."""
    low, high = pairs + 1, 2 * pairs + 1
    while low < high:
        middle = (low + high) // 2
        holds = false_picks(size, middle / (2 * pairs), p, pairs, assumption) <= bound * (1 + 1e-12)
        low, high = (low, middle) if holds else (middle + 1, high)
    return low / (2 * pairs) if low <= 2 * pairs else math.inf
