"""`survsieve.signals`."""

from numbers import Real
from typing import Any

from survsieve.association.signals.find import Signals, find_signals
from survsieve.config.association import LEAST_ALPHA
from survsieve.data import make_dataset
from survsieve.errors import InputError


def signals(
    X: Any,
    y: Any,
    alpha: float = 0.1,
    *,
    family: str = "cox",
    ties: str = "breslow",
    adjust: Any = None,
    strata: Any = None,
    entry: Any = None,
    case: Any = None,
    seed: int = 1,
) -> Signals:
    """Find the independent signals behind the features that go with the outcome.

    A signal is one feature, or the mean of a group that moves together. Signals are added while a permutation
    test finds that some feature still goes with the outcome, up to ten.

    Parameters
    ----------
    X : array or DataFrame, samples x features
    y : array
        For Cox, `sksurv.util.Surv.from_arrays(event, time)`; else a vector.
    alpha : float
        The level of that test: about the chance of one signal too many.
    family, ties, adjust, strata, entry, case, seed
        As for `select`.

    Returns
    -------
    Signals
        `table` has a row per signal, with its P-value, lead genes and cross-validated effect, and `genes` a row
        per member. `scores(X_new)` is samples x signals; higher means a higher hazard, odds or response.

    Examples
    --------
    >>> import numpy as np
    >>> generator = np.random.default_rng(0)
    >>> X, programme = generator.normal(size=(200, 100)), generator.normal(size=200)
    >>> X[:, :20] += 2 * programme[:, None]
    >>> found = signals(X, programme - X[:, 50] / 2 + generator.normal(size=200), family="gaussian")
    >>> found.table["size"].tolist(), found.scores(X).shape
    ([20, 1], (200, 2))
    """
    if not isinstance(alpha, Real) or not LEAST_ALPHA <= float(alpha) < 1:
        raise InputError(f"alpha must be at least {LEAST_ALPHA:g} and below 1, not {alpha!r}")
    return find_signals(make_dataset(X, y, family, adjust, strata, ties, entry=entry, case=case), alpha, seed)
