"""A model as scales of points."""

from dataclasses import dataclass

import numpy as np

from survsieve.data import Floats
from survsieve.data.outcomes.survival import with_unit
from survsieve.prediction.baseline import Baseline
from survsieve.prediction.formula import Formula

GENE_SCORE_REACH = 2.5  # standard deviations to each side
MOST_STRATA = 3


@dataclass(frozen=True)
class Scale:
    """Points at each level, or along increasing numbers, between which they are interpolated."""

    name: str
    values: Floats | tuple[str, ...]
    points: Floats


def nomogram(model: Formula) -> tuple[list[Scale], list[Scale]]:
    """A scale per variable, the longest of 100 points; and per horizon and stratum, one for the total.

    With competing events no one total gives the risk, so the total gives the score.
    """
    parts: list[tuple[str, Floats | tuple[str, ...], Floats]] = []
    for term in model.clinical:
        at_zero = -np.dot(term.coefficients, term.centres)
        if term.levels:
            parts.append((term.name, term.levels, at_zero + np.array([0, *term.coefficients])))
        elif term.limits:
            parts.append(
                (term.name, np.array(term.limits), at_zero + term.coefficients[0] * np.array(term.limits))
            )
    reach = GENE_SCORE_REACH * model.training.gene_score_spread * np.array([-1, 1])
    parts.append(("gene score", reach, reach))
    if not (per_point := max(np.ptp(scores) for _, _, scores in parts) / 100) > 0:
        return [], []
    scales = [Scale(name, values, (scores - scores.min()) / per_point) for name, values, scores in parts]
    totals = np.linspace(0, sum(scale.points.max() for scale in scales), 400)
    score = totals * per_point + sum(scores.min() for _, _, scores in parts)
    if model.competing:
        return scales, [Scale("score", score, totals)]
    baselines: dict[str, Baseline] = {f" ({', '.join(own.levels)})": own.baseline for own in model.strata}
    outcomes = []
    for stratum, baseline in (
        baselines if 0 < len(baselines) <= MOST_STRATA else {"": model.baseline}
    ).items():
        for time in model.horizons if model.kind.timed else [np.nan]:
            name = (
                f"risk by {with_unit(time, model.time_unit)}"
                if model.kind.timed
                else model.kind.labels.predicted
            )
            outcomes.append(
                Scale(name + stratum, baseline.expected(model.kind, score, score, [time])[:, 0], totals)
            )
    return scales, outcomes
