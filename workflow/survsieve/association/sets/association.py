"""Does a set go with the outcome, and more than other genes do?

The first half treats the samples as random, and so respects the correlation among genes. Alone it would pass nearly
every set in a cohort with a broad signal. The second half treats the genes as random, and alone would pass any set
whose genes move together. A set must pass both.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr, ndtri

from survsieve.association.columns import q_values
from survsieve.association.null import NullModel, Scores
from survsieve.association.sets.matching import LEAST_GENES, MatchedSets
from survsieve.data import Dataset, Floats, Ints
from survsieve.models.linalg.threads import one_thread

LEAD_GENES = 5
ONE_SIDED = 0.75  # the share of the sum of z^2 on one side, from which a set has a direction


def associate_sets(data: Dataset, sets: MatchedSets) -> pd.DataFrame:
    """A row per set, the strongest first. Sets with too few measured genes have no P-value."""
    with one_thread():
        tests = _Tests(_gene_scores(data, sets))
        rows = []
        for row, name in enumerate(sets.names):
            own = sets.members.indices[sets.members.indptr[row] : sets.members.indptr[row + 1]]
            own = own[tests.varies[own]]
            if len(own) < LEAST_GENES:
                rows.append((name, np.nan, len(own), sets.listed[row], np.nan, "", np.nan, ""))
                continue
            z, together, either_way = tests.of(own)
            # Two tests are paid for. Each is as large as the larger of its halves.
            p_value = min(1.0, 2 * max(together), 2 * max(either_way))
            alone = min(1.0, 2 * together[0], 2 * either_way[0])
            squares = tests.z[own] ** 2
            mixed = squares[tests.z[own] * z > 0].sum() < ONE_SIDED * squares.sum()
            order = np.argsort(-np.abs(tests.z[own]) if mixed else -np.sign(z) * tests.z[own], kind="stable")
            lead = ", ".join(sets.genes[gene] for gene in own[order[:LEAD_GENES]])
            direction = "mixed" if mixed else data.outcome.labels.direction(z)
            rows.append((name, p_value, len(own), sets.listed[row], z, direction, alone, lead))
    columns = [
        "set",
        "p_value",
        "measured",
        "listed",
        "z",
        "direction",
        "self_contained_p_value",
        "lead_genes",
    ]
    table = pd.DataFrame(rows, columns=columns).sort_values("p_value", kind="stable", ignore_index=True)
    tested = table["p_value"].dropna()
    table.insert(2, "q_value", pd.Series(q_values(tested.to_numpy()), dtype=float))
    return table


def _gene_scores(data: Dataset, sets: MatchedSets) -> Scores:
    null = NullModel(data)
    scores = null.standardize(data.X)
    if len(sets.genes) == data.p:
        return scores
    means = (sets.features @ scores.columns.T).T
    del scores
    return null.standardize(means / np.where(null.spread > 0, null.spread, 1).astype(np.float32)[:, None])


class _Tests:
    def __init__(self, genes: Scores) -> None:
        self.varies, self._rows = np.asarray(genes.columns.any(axis=0)), np.ascontiguousarray(genes.columns.T)
        self._null, self.z = genes.null, (genes.z * genes.damping).astype(float)
        self._count = int(self.varies.sum())
        self._signed, self._unsigned = (self._normal_scores(values) for values in (self.z, np.abs(self.z)))

    def _normal_scores(self, values: Floats) -> Floats:
        """Ranks, so that one outstanding gene does not carry every set that holds it."""
        scores = np.zeros(len(values))
        if self.varies.any():
            ranked = ndtri(pd.Series(values[self.varies]).rank().to_numpy() / (self.varies.sum() + 1))
            scores[self.varies] = (ranked - ranked.mean()) / (ranked.std() or 1)
        return scores

    def of(self, own: Ints) -> tuple[float, tuple[float, float], tuple[float, float]]:
        """The z of the set's mean; the two halves' P-values for a shift in one direction; and for one in both."""
        rows = self._rows[own]
        total = rows.sum(axis=0)[:, None]
        total /= max(np.linalg.norm(total), 1e-3)
        z = float((self._null.observed @ total)[0])
        damping = float(self._null.damping(total, total**2)[0])
        together = 2 * ndtr(-abs(z) * damping), 2 * ndtr(-np.sign(z) * self._excess(self._signed, own))
        either_way = (
            _quadratic_tail(self.z[own] @ self.z[own], rows),
            ndtr(-self._excess(self._unsigned, own)),
        )
        return z, together, either_way

    def _excess(self, scores: Floats, own: Ints) -> float:
        """Over a random set of the same size, in standard deviations."""
        variance = len(own) * (self._count - len(own)) / (self._count - 1)
        return float(scores[own].sum() / np.sqrt(variance)) if variance else 0.0


def _quadratic_tail(value: float, rows: Floats) -> float:
    """Of a sum of z^2 with the correlations of `rows`, by the chi-square with its mean, variance and kurtosis."""
    gram = rows @ rows.T if len(rows) <= rows.shape[1] else rows.T @ rows
    second, fourth = float(np.sum(gram**2)), float(np.sum((gram @ gram.T) ** 2))
    freedom = second**2 / fourth
    return float(chdtrc(freedom, max(freedom + (value - len(rows)) * np.sqrt(freedom / second), 0)))
