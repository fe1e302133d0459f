"""Bounds on the expected false picks of stability selection (Meinshausen and Buhlmann; Shah and Samworth)."""

import math
from functools import lru_cache

import numpy as np

from survsieve.data import Floats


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

    The extreme laws have mass (a + i)^(1/r) up to some k and what is left at k + 1; a row below is one k.
    """
    mean = share * trials
    first = math.ceil(2 * mean) + 1
    if votes < first or first >= trials:
        return 1.0
    counts, ends = np.arange(trials + 1), np.arange(first, trials + 1)[:, None]

    def mass(log_a: Floats, last: np.ndarray) -> Floats:
        return (1 + counts / np.exp(log_a)) ** (1 / r) * (counts <= last)

    def tail(log_a: Floats) -> Floats:
        weights, after = mass(log_a, ends[:-1]), ends[1:]
        spread = (weights * (after - counts)).sum(axis=1, keepdims=True)
        below = (after - mean) * weights[:, :votes].sum(axis=1, keepdims=True) / spread
        return (1 - below) * (votes <= after)

    # Bisect for the a at which nothing is left over, then search between neighbouring ones by thirds.
    low, high = np.full(ends.shape, -25.0), np.full(ends.shape, 25.0)
    for _ in range(45):
        middle = (low + high) / 2
        above = (mass(middle, ends) @ (counts - mean) > 0)[:, None]
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    low, high = low[1:], low[:-1]
    at_ends = max(tail(low).max(), tail(high).max())
    for _ in range(20):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        rising = tail(left) < tail(right)
        low, high = np.where(rising, left, low), np.where(rising, high, right)
    return float(max(at_ends, tail(low).max()))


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
