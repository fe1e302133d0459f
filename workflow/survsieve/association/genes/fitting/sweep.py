"""The order in which one pass over the samples builds every risk set of a Cox model."""

from typing import NamedTuple

import numpy as np

from survsieve.data import Bools, Floats, Ints, Outcome
from survsieve.data.outcomes.risk_sets import at_risk
from survsieve.data.outcomes.survival import Survival

LEAVES, JOINS, DIES = range(3)  # at one time, in this order


class Sweep(NamedTuple):
    """Steps by stratum, from the last time to the first. A sample joins at its time, and leaves at its entry."""

    row: Ints
    move: Ints
    fresh: Bools  # the risk set is empty before this step
    shared: Bools  # one of several tied events, which join in equal parts under Efron's rule
    deaths: Ints  # the events at this time, if this step completes their risk set; else 0
    trend: Floats  # the function of time along which the hazards test looks for a change


def plan_sweep(outcome: Outcome, strata: Ints) -> tuple[Sweep, Ints]:
    """The sweep, and the samples in the order of its rows: as they join, so that memory is read in sequence.

    Without follow-up, each sample takes one step, and only `row` and `move` matter.
    """
    n = len(strata)
    row, move, time = np.arange(n), np.where(outcome.event, DIES, JOINS), outcome.y
    efron, trend = False, np.zeros_like(time)
    if isinstance(outcome, Survival):
        late = np.flatnonzero(outcome.start >= time[outcome.event].min(initial=np.inf))
        row, move = np.append(row, late), np.append(move, np.full(len(late), LEAVES))
        time = np.append(time, outcome.start[late])
        efron, trend = outcome.ties == "efron", _failed_before(outcome)
    order = np.lexsort((move, -time, strata[row]))
    samples = row[order][move[order] != LEAVES]
    if outcome.timed:
        order = order[_meets_an_event(row[order], move[order], strata)]
    row, move, time = row[order], move[order], time[order]
    opens = np.append(True, np.diff(strata[row]) != 0)
    change = np.where(move == LEAVES, -1, 1)
    before = np.cumsum(change) - change
    fresh = before == before[opens][np.cumsum(opens) - 1]
    moment = np.cumsum(opens | np.append(True, np.diff(time) != 0)) - 1
    tied = np.bincount(moment, move == DIES).astype(np.int64)[moment]
    deaths = np.where(np.append(np.diff(moment) != 0, True), tied, 0)
    shared = efron & (move == DIES) & (tied > 1)
    return Sweep(np.argsort(samples)[row], move, fresh, shared, deaths, trend[row]), samples


def _meets_an_event(row: Ints, move: Ints, strata: Ints) -> Bools:
    """Per step, whether its sample is ever in an event's risk set. The first sample stays, so that some step does."""
    dies = move == DIES
    passed, leaves = np.cumsum(dies) - dies, move == LEAVES
    until = np.cumsum(np.bincount(strata[row], dies))[strata]
    until[row[leaves]] = passed[leaves]
    until[row[~leaves]] -= passed[~leaves]
    return (until[row] > 0) | (row == row[0])


def _failed_before(outcome: Survival) -> Floats:
    """One minus the pooled Kaplan-Meier curve just before each sample's time, centred, as in `cox.zph`."""
    times, deaths = np.unique(outcome.y[outcome.event], return_counts=True)
    failed = (
        1 - np.append(1, np.cumprod(1 - deaths / at_risk(outcome, times)))[np.searchsorted(times, outcome.y)]
    )
    return failed - failed[outcome.event].sum() / max(deaths.sum(), 1)
