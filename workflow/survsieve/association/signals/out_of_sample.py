"""A signal was chosen on the outcome, so its effect is estimated in samples that had no say in the choice."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from survsieve.association.columns import interval_columns
from survsieve.association.signals.groups import Groups
from survsieve.association.signals.search import Search
from survsieve.association.within_strata import standardized, upper_half
from survsieve.data import Dataset, Floats, Ints
from survsieve.models.refit import Refitter
from survsieve.seeds import stream
from survsieve.selection.resampling import assign_folds

FOLDS = 5
SAME_SIGNAL = 0.7  # the correlation from which a fold counts as having found a signal again


@dataclass(frozen=True)
class CrossFit:
    """Samples x signals, each sample scored by signals that were found without its outcome."""

    scores: Floats
    halves: (
        Ints  # 1 in the upper half of its stratum, -1 in the lower, and 0 if its fold found too few signals
    )
    found_again: Floats  # per signal, the share of folds


def cross_fit(data: Dataset, groups: Groups, scores: Floats, steps: int, seed: int) -> CrossFit:
    """Search again without each fold, for as many steps, and pair its signals with the columns of `scores`.

    A fold's signal keeps the sign that the training samples gave it, and counts however poor its match:
    both other choices would let the fold's outcomes back in.
    """
    count = scores.shape[1]
    held_out, halves, again = np.zeros(scores.shape), np.zeros(scores.shape, int), np.zeros(count)
    folds = assign_folds(data, FOLDS, stream(seed, "signal folds"))
    for fold in np.unique(folds):
        test = folds == fold
        search = Search(data, groups, ~test)
        signals, signs, _ = search.ranked(search.fixed_number(steps))
        own = standardized((search.scores(signals) * signs)[:, :count], data.strata)
        alike = own.T @ standardized(scores, data.strata) / (data.n - 1)
        for source, target in _pairs(np.abs(alike)):
            held_out[test, target] = own[test, source]
            halves[test, target] = 2 * upper_half(own[:, source], data.strata)[test] - 1
            again[target] += alike[source, target] >= SAME_SIGNAL
    return CrossFit(held_out, halves, again / len(np.unique(folds)))


def _pairs(alike: Floats) -> list[tuple[int, int]]:
    """One to one, the most alike first."""
    left, pairs = alike.copy(), []
    for _ in range(min(alike.shape)):
        source, target = divmod(int(left.argmax()), left.shape[1])
        left[source], left[:, target] = -1, -1
        pairs.append((source, target))
    return pairs


def effects(data: Dataset, scores: Floats) -> dict[str, Floats]:
    """Columns of a table: the scores in one model with the adjusters. Missing where there is no finite estimate."""
    effect, se = np.full((2, scores.shape[1]), np.nan)
    if len(usable := np.flatnonzero(np.ptp(scores, axis=0) > 0)):
        refitter = Refitter(replace(data, X=np.ascontiguousarray(scores), features=None))
        fit = refitter.fit(usable)
        if fit.converged or refitter.adjusters_diverge:
            effect[usable], se[usable] = fit.coef[: len(usable)], fit.standard_error[: len(usable)]
    columns = {
        "effect": effect,
        "se": se,
        "effect_p_value": 2 * ndtr(-np.abs(effect) / np.maximum(se, 1e-300)),
    }
    return columns | interval_columns(data.outcome.labels, effect, se)
