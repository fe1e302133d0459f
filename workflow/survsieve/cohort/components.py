"""How a cohort's leading principal components line up with its clinical columns, so that a batch is seen."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.linalg import svds
from scipy.special import fdtrc

from survsieve.data import Floats

COMPONENTS = 5
MOST_VARIABLE = 5000
FLAGGED_R2 = 0.2
COLUMNS = ["column", "component", "variance_share", "samples", "r2", "p"]


def principal_components(X: Floats) -> tuple[pd.DataFrame, Floats]:
    """The samples' scores, and each component's share of the variance of the most variable features."""
    variance = np.concatenate(
        [X[:, start : start + 1000].var(axis=0) for start in range(0, X.shape[1], 1000)]
    )
    centred = X[:, np.sort(np.argsort(-variance, kind="stable")[:MOST_VARIABLE])]
    centred -= centred.mean(axis=0)
    if min(centred.shape) > 10 * COMPONENTS:
        left, singular, _ = svds(centred, COMPONENTS, v0=np.cos(np.arange(min(centred.shape))))
    else:
        left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    order = np.argsort(-singular)[: min(COMPONENTS, np.count_nonzero(singular > 1e-9 * singular.max()))]
    scores = left[:, order] * singular[order]
    scores *= np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(len(order))])
    names = [f"PC{number + 1}" for number in range(len(order))]
    return pd.DataFrame(scores, columns=names), singular[order] ** 2 / np.einsum("ij,ij", centred, centred)


def associations(scores: pd.DataFrame, shares: Floats, clinical: Mapping[str, list[Any]]) -> pd.DataFrame:
    """Adjusted R² and the F test of each component on each column: a line for numbers, group means for categories."""
    rows = []
    for name, cells in clinical.items():
        column = pd.Series(cells).dropna()
        n, levels, numeric = len(column), column.nunique(), pd.api.types.is_numeric_dtype(column)
        if levels < 2 or n < 4 or (not numeric and 2 * levels > n):
            continue  # constant, or an id
        present, terms = scores.iloc[column.index], 1 if numeric else levels - 1
        for (component, score), share in zip(present.items(), shares, strict=True):
            if score.var() > 0:
                fitted = (
                    score.corr(column) ** 2
                    if numeric
                    else score.groupby(column).transform("mean").var() / score.var()
                )
                residual = max(1 - fitted, 1e-15) / (n - terms - 1)
                p = fdtrc(terms, n - terms - 1, fitted / terms / residual)
                rows.append((name, component, share, n, max(1 - residual * (n - 1), 0.0), p))
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(flagged=(table["r2"] >= FLAGGED_R2) & (table["p"] * len(table) < 0.05))
