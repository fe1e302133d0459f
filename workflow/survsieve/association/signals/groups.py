"""Groups of genes that move together, from tight to broad around any one gene. The outcome plays no part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.data.adjustment import Adjustment, stratum_means

AROUND_GENE = (0.7, 0.5, 0.35, 0.25)  # least correlations with the gene
AROUND_MEAN = (
    0.7,
    0.5,
)  # and with the mean of the broad one of those groups, which is less noisy than the gene
ALONE, BROAD, BROADEST = 0, 3, 4  # levels: the gene, then the groups around it, then those around the mean
LEVELS = 1 + len(AROUND_GENE) + len(AROUND_MEAN)
WHOLE, SAME_MEAN = (
    LEVELS - 1,
    0.97,
)  # the level that best holds a whole programme, and a correlation with its mean
VALUES_AT_ONCE = 2**19
KEPT_VALUES = 2**24  # in each store of what was worked out before


@dataclass(frozen=True)
class Group:
    gene: int
    level: int


class Groups:
    """`genes` holds what the strata and adjusters leave of each feature, at unit length."""

    def __init__(self, data: Dataset) -> None:
        adjustment = Adjustment(data.adjust, data.strata)
        self.genes = np.empty(data.X.shape, np.float32)
        self.deviation, self._share = np.empty(data.p), np.empty(data.p, np.float32)
        step = max(VALUES_AT_ONCE // 4 // data.n, 32)
        for start in range(0, data.p, step):
            part = slice(start, start + step)
            block = data.X[:, part] - data.X[0, part]
            total = _lengths(block)
            block -= stratum_means(block, data.strata)
            within = _lengths(block)
            if adjustment.basis.size:
                block -= adjustment.basis.dot(adjustment.basis.T @ block)
            left = _lengths(block)
            self.genes[:, part] = block * (1 / np.where(left > 1e-5 * total, left, np.inf))
            self.deviation[part], self._share[part] = within / math.sqrt(data.n - 1), left / (within + 1e-300)
        # Among p genes, one reaches this correlation by chance.
        self._chance = math.tanh(math.sqrt(2 * math.log(data.p + 1) / max(data.n - adjustment.rank - 2, 1)))
        self._formed: dict[int, tuple[Floats, Floats]] = {}
        self._products: dict[Group, Floats] = {}

    def around(self, genes: list[int]) -> tuple[Floats, Floats]:
        """The means (samples x groups) and the sizes of every level around each gene."""
        if len(self._formed) * LEVELS * len(self.genes) > KEPT_VALUES:
            self._formed.clear()
        if new := [gene for gene in genes if gene not in self._formed]:
            alone = self.genes[:, new]
            near, near_sizes = self._means(alone, AROUND_GENE)
            core, core_sizes = self._means(_unit(near[:, :, BROAD - 1]), AROUND_MEAN)
            means = np.concatenate([alone[:, :, None], near, core], axis=2)
            sizes = np.column_stack([np.ones(len(new)), near_sizes, core_sizes])
            self._formed |= {gene: (means[:, k], sizes[k]) for k, gene in enumerate(new)}
        formed = [self._formed[gene] for gene in genes]
        return np.hstack([means for means, _ in formed]), np.concatenate([sizes for _, sizes in formed])

    def mean(self, group: Group) -> Floats:
        if group.gene not in self._formed:
            self.around([group.gene])
        return self._formed[group.gene][0][:, group.level]

    def products(self, groups: Sequence[Group]) -> Floats:
        """Groups x genes: of each mean with every gene."""
        if len(self._products) * len(self.deviation) > KEPT_VALUES:
            self._products.clear()
        for group in set(groups) - self._products.keys():
            self._products[group] = self.mean(group) @ self.genes
        return np.array([self._products[group] for group in groups], np.float32).reshape(
            -1, len(self.deviation)
        )

    def completed(self, group: Group) -> Group:
        """A part of a programme can fit a little better than the whole, by chance. The whole names more genes."""
        means, sizes = self.around([group.gene])
        own, whole = _unit(means[:, [group.level, WHOLE]]).T
        is_part = group.level != ALONE and sizes[WHOLE] > sizes[group.level] and own @ whole >= SAME_MEAN
        return Group(group.gene, WHOLE) if is_part else group

    def members(self, group: Group) -> tuple[Ints, Floats]:
        """Their columns, and the signs with which they enter the mean."""
        if group.level == ALONE:
            return np.array([group.gene]), np.ones(1)
        centre = self.mean(Group(group.gene, ALONE if group.level <= BROADEST else BROAD))
        correlations = _unit(centre[:, None])[:, 0] @ self.genes
        least = max([*AROUND_GENE, *AROUND_MEAN][group.level - 1], self._chance)
        columns = np.flatnonzero(np.abs(correlations) >= least - 1e-5)
        return columns, np.sign(correlations[columns]).astype(float)

    def _means(self, centres: Floats, thresholds: tuple[float, ...]) -> tuple[Floats, Floats]:
        """Sums of the standardized genes that correlate with each centre, signs aligned, and their numbers."""
        n, count = centres.shape
        least = np.maximum(thresholds, self._chance).astype(np.float32)
        sums, sizes = np.zeros((n, count * len(least)), np.float32), np.zeros((count, len(least)))
        step = max(VALUES_AT_ONCE // n, 256)
        for start in range(0, len(self.deviation), step):
            block = self.genes[:, start : start + step]
            correlations = centres.T @ block
            near = np.flatnonzero(np.abs(correlations).max(axis=0) >= least.min())
            if 4 * len(near) > block.shape[1]:  # gathering would cost more than it saves
                near = np.arange(block.shape[1])
            else:
                block, correlations = block[:, near], correlations[:, near]
            inside = np.abs(correlations)[:, None] >= least[:, None]
            weights = inside * np.copysign(self._share[start + near], correlations)[:, None]
            sums += block @ weights.reshape(count * len(least), len(near)).T
            sizes += np.count_nonzero(inside, axis=2)
        return sums.reshape(n, count, len(least)), sizes


def _lengths(columns: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _unit(columns: Floats) -> Floats:
    return columns / np.maximum(_lengths(columns), 1e-20)
