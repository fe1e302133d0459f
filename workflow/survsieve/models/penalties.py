"""Penalties on one standardized coefficient. The solver sees each as a lasso whose weight may move."""

from typing import NamedTuple

from survsieve.data import Floats
from survsieve.jit import by_reference, inner_kernel

SHAPES = ("lasso", "scad", "mcp")
LASSO, SCAD, MCP = range(3)


@by_reference
class Penalty(NamedTuple):
    """Feature j costs shape(|b_j|; lambda l1 weights_j) + lambda l2 weights_j b_j^2 / 2, for each of n samples.

    `slope` and `value` are summed over the samples, and take the level n lambda l1 weights_j.
    """

    shape: int
    gamma: float  # SCAD and MCP are flat from gamma times their level
    l1: float
    l2: float
    weights: Floats
    n: int


@inner_kernel
def slope(penalty: Penalty, level: float, size: float) -> float:
    """The derivative of the shape at |b| = size."""
    size *= penalty.n
    if penalty.shape == MCP:
        return max(level - size / penalty.gamma, 0.0)
    if penalty.shape == SCAD and size > level:
        return max(penalty.gamma * level - size, 0.0) / (penalty.gamma - 1)
    return level


@inner_kernel
def value(penalty: Penalty, level: float, size: float) -> float:
    if penalty.shape == LASSO:
        return level * size
    # The slope is piecewise linear, so the trapezoid rule integrates it exactly.
    size = min(size, penalty.gamma * level / penalty.n)
    straight = min(size, level / penalty.n) if penalty.shape == SCAD else 0.0
    return level * straight + (size - straight) * (level + slope(penalty, level, size)) / 2
