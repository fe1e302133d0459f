"""The knockoff+ filter, and its derandomized form by e-values (Ren and Barber)."""

import math
from dataclasses import dataclass

import numpy as np

from survsieve.data import Floats
from survsieve.selection.choice import Candidates, Choice
from survsieve.selection.knockoff.settings import Knockoff
from survsieve.selection.q_values import step_up


@dataclass(frozen=True)
class KnockoffStatistics(Candidates):
    statistics: Floats  # draws x features
    p: int


def threshold(statistics: Floats, level: float, stop_early: bool = False) -> float:
    """The least t with (1 + #{W <= -t}) / #{W >= t} <= level, or with `stop_early` too few left to reach it."""
    ordered, cuts = np.sort(statistics), np.unique(np.abs(statistics[statistics != 0]))
    above, below = len(ordered) - np.searchsorted(ordered, cuts), np.searchsorted(ordered, -cuts, "right")
    allowed = level * above + 1e-9
    reached = (1 + below <= allowed) | (stop_early & (allowed < 1))
    return float(cuts[reached][0]) if reached.any() else math.inf


def e_values(statistics: Floats, level: float, p: int) -> Floats:
    cut = threshold(statistics, level, stop_early=True)
    return p * (statistics >= cut) / (1 + np.count_nonzero(statistics <= -cut))


def choose(fit: KnockoffStatistics, settings: Knockoff) -> Choice:
    p, statistics = fit.p, fit.statistics
    if len(statistics) == 1:
        name, evidence = "W", statistics[0]
        count = np.count_nonzero(evidence >= threshold(evidence, settings.fdr))
    else:
        name, evidence = "e_value", np.mean([e_values(row, settings.fdr / 2, p) for row in statistics], 0)
        q_values = step_up(p / np.sort(evidence[evidence > 0])[::-1])
        count = np.count_nonzero(q_values <= settings.fdr + 1e-12)
    rows = np.argsort(-evidence, kind="stable")[:count]
    why_empty = (
        f"A list at this target needs at least {math.ceil(1 / settings.fdr - 1e-9)} features that clearly beat "
        "their knockoffs, and there are fewer."
    )
    return Choice(fit.features[rows], fit.direction[rows], {name: evidence[rows]}, why_empty)
