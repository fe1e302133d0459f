"""`survsieve.associate`."""

from typing import Any

from survsieve.association.genes.scan import Scan, scan
from survsieve.data import make_dataset


def associate(
    X: Any,
    y: Any,
    *,
    family: str = "cox",
    ties: str = "breslow",
    adjust: Any = None,
    strata: Any = None,
    entry: Any = None,
    case: Any = None,
    seed: int = 1,
) -> Scan:
    """Test each feature on its own, given the adjusters and strata.

    Parameters
    ----------
    X : array or DataFrame, samples x features
    y : array
        For Cox, `sksurv.util.Surv.from_arrays(event, time)`; else a vector.
    family : "cox", "gaussian" or "binomial"
    ties : "breslow" or "efron"
    adjust : array or DataFrame, optional
        Columns that are in every feature's model; text becomes indicators.
    strata : array or DataFrame, optional
        Labels of groups that each get their own baseline.
    entry : array, optional
        Cox: the time from which each sample was at risk.
    case : optional
        Binomial: the label of the cases. Text needs it, unless y is an ordered Categorical.
    seed : int
        For the permutations of the global test; the table does not depend on it.

    Returns
    -------
    Scan
        `p_value` tests for any association at all. `table` has a row per feature, in the order of X: `effect` (the
        log hazard ratio, slope or log odds ratio per SD; for a feature with two values, from the lower to the
        higher), `se`, `p_value`, `q_value`, `shrunk_effect`, the ratio with its 95% interval, and for Cox the
        proportional-hazards test, `ph_p_value`.

    Examples
    --------
    >>> import numpy as np
    >>> values = np.random.default_rng(0).normal(size=(100, 21))
    >>> table = associate(values[:, :20], values[:, 3] + values[:, 20], family="gaussian").table
    >>> table.loc[table["q_value"] < 0.01, "feature"].tolist()
    [3]
    """
    return scan(make_dataset(X, y, family, adjust, strata, ties, entry=entry, case=case), seed)
