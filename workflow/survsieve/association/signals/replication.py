"""Signals in samples that took no part in finding them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survsieve.association.signals.find import Signal, Signals, find_signals
from survsieve.association.signals.out_of_sample import effects
from survsieve.association.signals.tables import curves_of
from survsieve.association.within_strata import standardized, upper_half
from survsieve.data import Bools, Dataset, Floats


def replicate_signals(
    data: Dataset,
    split: tuple[Bools, Bools],
    measured: Bools,
    names: NDArray[np.str_],
    cohort_scores: Floats,
    alpha: float,
    seed: int,
    refusal: str = "",
) -> dict[str, pd.DataFrame]:
    """Search the training samples, and estimate each signal's effect in the test samples.

    `cohort_scores` are the whole cohort's signals in the first rows of `data`. They serve only to say which of them
    a signal resembles. `refusal`, the cause if nothing can be tested, becomes the `note`.
    """
    train = data.take(split[0])
    found = find_signals(train, alpha, seed, estimate=False)
    resembles = _resembles(found, train, cohort_scores[split[0][: len(cohort_scores)]])
    del train
    test = data.take(split[1])
    scores = held_out_scores(found, test, measured)
    table = found.table.assign(
        lead_genes=[signal.lead_genes(names) for signal in found.signals],
        measured=[measured[signal.members].sum() for signal in found.signals],
        **resembles,
        **effects(test, scores),
    )
    table["same_sign"] = (table["effect"] > 0).astype("boolean").mask(table["effect"].isna())
    table = table.assign(samples=0 if refusal else test.n, note=refusal)
    halves = np.array([2 * upper_half(score, test.strata) - 1 for score in scores.T], int)
    return {"signals": table, "curves": curves_of(test, halves.reshape(len(found), test.n).T)}


def held_out_scores(found: Signals, test: Dataset, measured: Bools) -> Floats:
    """Members are standardized anew, since the platform may differ. A signal with none measured scores 0."""

    def score(signal: Signal) -> Floats:
        kept = measured[signal.members]
        return standardized(test.X[:, signal.members[kept]], test.strata) @ signal.weights[kept]

    return standardized(np.column_stack([np.empty((test.n, 0)), *map(score, found.signals)]), test.strata)


def _resembles(found: Signals, train: Dataset, others: Floats) -> dict[str, Floats]:
    own = standardized(found.scores(train.X), train.strata)
    alike = own.T @ standardized(others, train.strata) / (train.n - 1)
    if not alike.size:
        return dict.fromkeys(("resembles", "correlation"), np.full(len(found), np.nan))
    return {"resembles": alike.argmax(axis=1) + 1, "correlation": alike.max(axis=1)}
