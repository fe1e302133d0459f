"""Which correlations differ between two groups."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from survsieve.cohort.store import PreparedCohort
from survsieve.config.base import parse
from survsieve.config.networks import Tuning
from survsieve.data import Bools, Dataset, Floats
from survsieve.errors import InputError
from survsieve.networks.estimators.correlation import conditional, marginal
from survsieve.networks.inference.fisher import fisher_z
from survsieve.networks.observations import observe_nodes, without_outcome
from survsieve.networks.result import pair_table

MEASURES = {"pearson": marginal, "partial": conditional}
Labels = NDArray[np.str_]


def compare_groups(
    X: Any,
    groups: Any,
    estimator: str = "pearson",
    *,
    subjects: Any = None,
    adjust: Any = None,
    strata: Any = None,
    autocorrelated: bool = False,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """A row per pair, the clearest difference first. `groups` gives each row of X one of two labels.

    Without `subjects`, the groups are independent samples. With it, each subject has many rows and yields one
    Fisher z per pair; these are compared by Welch's t test, or a paired one if every subject is in both groups.
    """
    data = without_outcome(X, adjust, strata)
    members = None if subjects is None else _labels(subjects, X, "subjects")
    level = parse(Tuning, {"confidence": confidence}).confidence
    return _compare(data, _labels(groups, X, "groups"), members, estimator, autocorrelated, level)


def _labels(values: Any, X: Any, name: str) -> Labels:
    if np.ndim(values) != 1 or len(values) != len(X):
        raise InputError(f"{name} must give one label for each of the {len(X)} rows of X")
    series = pd.Series(values)
    if series.isna().any():
        raise InputError(f"{name} has a missing value in row {series.isna().argmax()}")
    if hasattr(values, "iloc") and hasattr(X, "iloc") and not series.index.equals(X.index):
        raise InputError(f"X and {name} list different samples, or in different orders; reindex {name}")
    return series.to_numpy().astype(str)


def compare_stored(
    nodes: PreparedCohort,
    groups: str,
    subjects: str | None,
    compare: str,
    autocorrelated: bool,
    confidence: float,
) -> pd.DataFrame:
    """By the names of clinical columns. Samples that lack a label are left out."""
    labels = pd.DataFrame(nodes.clinical, dtype=object)
    known = labels.notna().all(axis=1).to_numpy()
    text = labels[known].map(lambda cell: str(cell).removesuffix(".0"))
    members = text[subjects].to_numpy(str) if subjects else None
    return _compare(
        nodes.data.take(known), text[groups].to_numpy(str), members, compare, autocorrelated, confidence
    )


def _compare(
    data: Dataset, groups: Labels, subjects: Labels | None, estimator: str, serial: bool, confidence: float
) -> pd.DataFrame:
    if estimator not in MEASURES:
        raise InputError(f"groups are compared by Fisher's z, so by pearson or partial, not {estimator!r}")
    names = np.unique(groups).tolist()
    if len(names) != 2:
        raise InputError(f"a comparison needs two groups; there are {len(names)}: {', '.join(names[:6])}")

    def measure(rows: Bools, who: str) -> tuple[Floats, Floats]:
        """Fisher's z per pair, and its variance."""
        if data.p < 2:
            return np.empty(0), np.empty(0)
        try:
            # A subject's own standard error is never used, so its autocorrelation does not matter.
            r, sizes = MEASURES[estimator](observe_nodes(data.take(rows), serial and subjects is None))
        except InputError as error:
            raise InputError(f"in {who}: {error}") from None
        return fisher_z(r), 1 / (sizes - 3)

    if subjects is None:
        (first, first_variance), (second, second_variance) = (
            measure(groups == g, f"group {g}") for g in names
        )
        error, freedom = np.sqrt(first_variance + second_variance), np.full(len(first), np.inf)
    else:
        first, second, error, freedom = _across_subjects(measure, groups, subjects, names)
    difference = first - second
    p_value = 2 * stats.t.sf(np.abs(difference) / np.maximum(error, 1e-12), freedom)
    margin = stats.t.ppf(0.5 + confidence / 2, freedom) * error
    columns = {
        f"r_{names[0]}": np.tanh(first),
        f"r_{names[1]}": np.tanh(second),
        "z_difference": difference,
        "low": difference - margin,
        "high": difference + margin,
        "p_value": p_value,
        "q_value": stats.false_discovery_control(p_value),
    }
    return pair_table(data.feature_names, columns).sort_values("p_value", kind="stable", ignore_index=True)


def _across_subjects(
    measure: Callable[[Bools, str], tuple[Floats, Floats]], groups: Labels, subjects: Labels, names: list[str]
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each group's mean z, the standard error of their difference, and its degrees of freedom."""
    members = [np.unique(subjects[groups == name]) for name in names]
    shared = np.intersect1d(members[0], members[1])
    if min(map(len, members)) < 2:
        raise InputError("each group needs at least two subjects")
    if 0 < len(shared) < max(map(len, members)):
        raise InputError(f"subject {shared[0]} is in both groups and others are not; all or none must be")
    first, second = (
        np.array([measure((groups == name) & (subjects == who), f"subject {who}")[0] for who in own])
        for name, own in zip(names, members, strict=True)
    )
    samples = [first - second] if len(shared) else [first, second]
    variances = [np.maximum(z.var(axis=0, ddof=1) / len(z), 1e-100) for z in samples]
    total = np.sum(variances, axis=0)
    spread = np.sum(
        [variance**2 / (len(z) - 1) for variance, z in zip(variances, samples, strict=True)], axis=0
    )
    return first.mean(axis=0), second.mean(axis=0), np.sqrt(total), total**2 / spread
