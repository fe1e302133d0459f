"""Mutual information of all pairs of rows, in nats."""

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel


@inner_kernel
def _offer(nearest: Floats, distance: float) -> None:
    """Keep the k smallest distances in increasing order, without a branch that the data decide."""
    for k in range(len(nearest)):
        nearest[k], distance = min(nearest[k], distance), max(nearest[k], distance)


@inner_kernel
def _radius(x: Floats, y: Floats, point: int, nearest: Floats) -> float:
    """The max-norm distance to the k-th neighbour. x is sorted, so the search spreads out from the point."""
    last = len(nearest) - 1
    for k in range(len(nearest)):
        nearest[k] = 1e300
    for gap in range(1, len(x)):
        left, right = point - gap, point + gap
        before = x[point] - x[left] if left >= 0 else 1e300
        after = x[right] - x[point] if right < len(x) else 1e300
        if min(before, after) >= nearest[last]:
            break
        if left >= 0:
            _offer(nearest, max(before, abs(y[left] - y[point])))
        if right < len(x):
            _offer(nearest, max(after, abs(y[right] - y[point])))
    return nearest[last]


@inner_kernel
def _within(values: Floats, centre: float, radius: float) -> int:
    """How many sorted values lie strictly within the radius, the centre included.

    Differences are compared, as in `_radius`: centre + radius could round past the neighbour that set it.
    """
    low, high, span = -1, -1, len(values) + 1
    while span > 1:
        half = span // 2
        low += half * (centre - values[low + half] >= radius)
        high += half * (values[high + half] - centre < radius)
        span -= half
    return max(high - low, 1)


@kernel
def kraskov_pairs(
    values: Floats, order: Ints, ranked: Floats, digamma: Floats, nearest: Floats, y: Floats, out: Floats
) -> None:
    """Estimator 1 of Kraskov, Stogbauer and Grassberger. `nearest` has k cells, and `y` one per sample."""
    p, n = values.shape
    pair = 0
    for i in range(p):
        x = ranked[i]
        for j in range(i + 1, p):
            for point in range(n):
                y[point] = values[j, order[i, point]]
            total = 0.0
            for point in range(n):
                radius = _radius(x, y, point, nearest)
                total += digamma[_within(x, x[point], radius)] + digamma[_within(ranked[j], y[point], radius)]
            out[pair] = digamma[len(nearest)] + digamma[n] - total / n
            pair += 1
