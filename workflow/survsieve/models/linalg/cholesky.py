"""A lower Cholesky factor of a Gram matrix that gains and loses one variable at a time.

The diagonal holds reciprocals, so that the solves multiply.
"""

import math

from survsieve.data import Floats
from survsieve.jit import inner_kernel
from survsieve.models.linalg.vectors import add_scaled, clear, dot, dot2x4, dot4

SINGULAR = 1e-10  # a pivot below this share of its diagonal marks a dependent column


@inner_kernel
def gram_row(factor: Floats, roots: Floats, row: int) -> None:
    """Put the inner products of `roots[row]` with the roots up to it in the factor's row."""
    out, last = factor[row], row + 1 - (row + 1) % 4
    for j in range(0, last, 4):
        out[j], out[j + 1], out[j + 2], out[j + 3] = dot4(
            roots[row], roots[j], roots[j + 1], roots[j + 2], roots[j + 3]
        )
    for j in range(last, row + 1):
        out[j] = dot(roots[row], roots[j])


@inner_kernel
def gram(factor: Floats, roots: Floats, size: int) -> None:
    """`gram_row` for every row."""
    last = size - size % 4
    for row in range(last):
        clear(factor[row, :last])
    for j in range(0, last, 4):
        for row in range(j, last, 2):
            dot2x4(
                roots[row], roots[row + 1], roots[j], roots[j + 1], roots[j + 2], roots[j + 3], factor, row, j
            )
    for row in range(last, size):
        gram_row(factor, roots, row)


@inner_kernel
def forward(factor: Floats, x: Floats, size: int) -> None:
    """Solve L z = x in place, four rows to a pass."""
    last = size - size % 4
    for i in range(0, last, 4):
        a, b, c, d = factor[i], factor[i + 1], factor[i + 2], factor[i + 3]
        with_a, with_b, with_c, with_d = dot4(x[:i], a, b, c, d)
        first = (x[i] - with_a) * a[i]
        second = (x[i + 1] - with_b - b[i] * first) * b[i + 1]
        third = (x[i + 2] - with_c - c[i] * first - c[i + 1] * second) * c[i + 2]
        x[i + 3] = (x[i + 3] - with_d - d[i] * first - d[i + 1] * second - d[i + 2] * third) * d[i + 3]
        x[i], x[i + 1], x[i + 2] = first, second, third
    for i in range(last, size):
        x[i] = (x[i] - dot(x[:i], factor[i])) * factor[i, i]


@inner_kernel
def backward(factor: Floats, x: Floats, size: int) -> None:
    """Solve L' z = x in place, four rows to a pass."""
    last = size - size % 4
    for i in range(size - 1, last - 1, -1):
        x[i] *= factor[i, i]
        add_scaled(x[:i], -x[i], factor[i])
    for i in range(last - 4, -1, -4):
        a, b, c, d = factor[i], factor[i + 1], factor[i + 2], factor[i + 3]
        fourth = x[i + 3] * d[i + 3]
        third = (x[i + 2] - d[i + 2] * fourth) * c[i + 2]
        second = (x[i + 1] - d[i + 1] * fourth - c[i + 1] * third) * b[i + 1]
        first = (x[i] - d[i] * fourth - c[i] * third - b[i] * second) * a[i]
        x[i], x[i + 1], x[i + 2], x[i + 3] = first, second, third, fourth
        for j in range(i):
            x[j] -= first * a[j] + second * b[j] + third * c[j] + fourth * d[j]


@inner_kernel
def solve(factor: Floats, x: Floats, size: int) -> None:
    forward(factor, x, size)
    backward(factor, x, size)


@inner_kernel
def append(factor: Floats, roots: Floats, row: int, ridge: float) -> bool:
    """Extend the factor by `roots[row]`. False if that is dependent on the rest: its pivot is then floored."""
    gram_row(factor, roots, row)
    return eliminate(factor, row, ridge)


@inner_kernel
def eliminate(factor: Floats, row: int, ridge: float) -> bool:
    """Turn a row of the Gram matrix into the factor's."""
    out = factor[row]
    diagonal = out[row] + ridge
    forward(factor, out, row)
    pivot, floor = diagonal - dot(out[:row], out), SINGULAR * diagonal + 1e-14
    out[row] = 1 / math.sqrt(max(pivot, floor))
    return pivot > floor


@inner_kernel
def remove(factor: Floats, row: int, size: int, cosines: Floats, sines: Floats) -> None:
    """Delete one variable; Givens rotations make the rows below it triangular again."""
    for i in range(row, size - 1):
        source, target = factor[i + 1], factor[i]
        for j in range(row):
            target[j] = source[j]
        carried = source[row]
        for j in range(row, i):
            target[j] = cosines[j] * carried + sines[j] * source[j + 1]
            carried = cosines[j] * source[j + 1] - sines[j] * carried
        diagonal = 1 / source[i + 1]
        target[i] = 1 / math.sqrt(carried * carried + diagonal * diagonal)
        cosines[i], sines[i] = carried * target[i], diagonal * target[i]
