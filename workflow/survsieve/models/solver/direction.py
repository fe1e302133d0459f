"""The search direction: the old Cholesky factor, corrected by the last few steps (limited-memory BFGS).

The correction also supplies the negative curvature of SCAD and MCP, which the factor leaves out.
"""

from survsieve.jit import inner_kernel
from survsieve.models.linalg import cholesky
from survsieve.models.linalg.vectors import add_scaled, copy, dot
from survsieve.models.solver.working_set import ACTIVE, MEMORY, PAIRS, WorkingSet


@inner_kernel
def begin_pair(ws: WorkingSet) -> None:
    """Note the step just taken and the pull before it."""
    size, row = ws.counts[ACTIVE], ws.counts[PAIRS] % MEMORY
    copy(ws.past_steps[row, :size], ws.step)
    copy(ws.past_changes[row, :size], ws.pull)


@inner_kernel
def end_pair(ws: WorkingSet) -> None:
    """Given the pull after the step. A step along which the objective is not convex clears the memory."""
    size, row = ws.counts[ACTIVE], ws.counts[PAIRS] % MEMORY
    step, change = ws.past_steps[row, :size], ws.past_changes[row, :size]
    expected = dot(step, change)
    add_scaled(change, -1.0, ws.pull)
    ws.counts[PAIRS] = ws.counts[PAIRS] + 1 if dot(step, change) > 0.01 * expected else 0


@inner_kernel
def find_direction(ws: WorkingSet) -> None:
    size, last = ws.counts[ACTIVE], ws.counts[PAIRS]
    direction, first = ws.step[:size], max(last - MEMORY, 0)
    copy(direction, ws.pull)
    for pair in range(last - 1, first - 1, -1):
        step, change = ws.past_steps[pair % MEMORY, :size], ws.past_changes[pair % MEMORY, :size]
        ws.pair_weights[pair - first] = dot(step, direction) / dot(step, change)
        add_scaled(direction, -ws.pair_weights[pair - first], change)
    cholesky.solve(ws.factor, direction, size)
    for pair in range(first, last):
        step, change = ws.past_steps[pair % MEMORY, :size], ws.past_changes[pair % MEMORY, :size]
        add_scaled(
            direction, ws.pair_weights[pair - first] - dot(change, direction) / dot(step, change), step
        )
