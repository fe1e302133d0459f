"""Scores that need the censoring weights or the curves of scikit-survival, which is slow to load."""

import numpy as np
from sksurv.metrics import brier_score, concordance_index_ipcw, cumulative_dynamic_auc

from survsieve.data.arrays import Floats, Ints
from survsieve.data.outcomes.outcome import Outcome
from survsieve.data.outcomes.survival import survival_array


def _until(outcome: Outcome, horizon: float) -> np.ndarray:
    """Later events need no censoring weight, and at the end of follow-up would have none."""
    return survival_array(outcome.event & (outcome.y <= horizon), outcome.y)


def _spans(until: np.ndarray, horizon: float) -> bool:
    return bool(until["event"].any() and (until["time"] > horizon).any())


def _pooled(parts: list[tuple[float, float]]) -> float:
    return float(np.average([v for v, _ in parts], weights=[w for _, w in parts])) if parts else np.nan


def discrimination_at(
    outcome: Outcome, score: Floats, blocks: Ints, strata: Ints, horizon: float
) -> dict[str, float]:
    """Uno's C and the cumulative AUC within blocks, weighted by pairs. Censoring is estimated per stratum."""
    until, uno, auc = _until(outcome, horizon), [], []
    for block in np.unique(blocks):
        rows = blocks == block
        if _spans(until[rows], horizon):
            stratum = until[strata == strata[rows][0]]
            value, *pairs, _ = concordance_index_ipcw(stratum, until[rows], score[rows])
            uno.append((value, sum(pairs)))
            value = cumulative_dynamic_auc(stratum, until[rows], score[rows], horizon)[1]
            auc.append((value, until["event"][rows].sum() * (outcome.y[rows] > horizon).sum()))
    return {"uno_c": _pooled(uno), "auc": _pooled(auc)}


def brier(outcome: Outcome, expected: Floats, strata: Ints, horizon: float) -> float:
    until, parts = _until(outcome, horizon), []
    for stratum in np.unique(strata):
        rows = strata == stratum
        if _spans(until[rows], horizon):
            parts.append(
                (brier_score(until[rows], until[rows], 1 - expected[rows], horizon)[1][0], rows.sum())
            )
    return _pooled(parts)
