"""Add signals while a permutation test finds something left, and choose each again as the others arrive."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from survsieve.association.null import LEAST_DRAWS, NullModel, Scores
from survsieve.association.signals.groups import ALONE, BROADEST, LEVELS, WHOLE, Group, Groups
from survsieve.data import Bools, Dataset, Floats
from survsieve.seeds import stream

MOST_SIGNALS = 10
STRONGEST, BEST_CONNECTED = 20, 5  # genes around which groups are tried
MOST_ALIKE = 0.7  # the correlation of two signals' scores
SWEEPS = 2
LARGE = 100  # members, beyond which a group is no likelier for being larger
UNCANCELLED, CLEAR_Z = (
    0.6,
    3.5,
)  # a signal keeps this share of its joint effect when alone, or has this z alone


def least_draws(alpha: float) -> int:
    return max(LEAST_DRAWS, math.ceil(2 / alpha))


class Search:
    """Sees the outcome of `rows` only."""

    def __init__(self, data: Dataset, groups: Groups, rows: Bools | None = None) -> None:
        self.groups, self.rows = groups, np.ones(data.n, bool) if rows is None else rows
        self.data = data.keep(np.arange(1)).take(self.rows)

    def scores(self, signals: Sequence[Group]) -> Floats:
        """Of all samples."""
        columns = [self.groups.mean(signal) for signal in signals]
        return np.column_stack([np.empty((len(self.rows), 0), np.float32), *columns])

    def null(self, given: Sequence[Group]) -> NullModel:
        return NullModel(
            replace(self.data, adjust=np.hstack([self.data.adjust, self.scores(given)[self.rows]]))
        )

    def z(self, signal: Group, given: Sequence[Group]) -> float:
        return float(self.null(given).standardize(self.scores([signal])[self.rows]).z[0])

    def joint_z(self, signals: Sequence[Group]) -> Floats:
        return np.array([self.z(signal, _without(signals, k)) for k, signal in enumerate(signals)])

    def ranked(self, signals: Sequence[Group]) -> tuple[list[Group], Floats, int]:
        """The strongest first, their effects' signs, and how many come before those that only correct the others.

        A score may carry something that has nothing to do with the outcome, such as a batch. That something then
        improves the joint model, by cancelling, although it predicts nothing alone.
        """
        if not signals:
            return [], np.empty(0), 0
        joint, scores = self.joint_z(signals), self.null([]).standardize(self.scores(signals)[self.rows])
        correlations, alone = scores.columns.T @ scores.columns, scores.z * np.sign(joint)
        slopes = joint * np.sqrt(np.abs(np.diag(np.linalg.pinv(correlations))))
        uncancelled = (correlations @ slopes) * slopes >= UNCANCELLED * slopes**2
        stands = uncancelled | (alone >= min(CLEAR_Z, alone.max()))
        order = np.lexsort((-np.abs(joint), ~stands))
        return [signals[k] for k in order], np.where(joint[order] < 0, -1.0, 1.0), int(stands.sum())

    def surroundings(self, signals: Sequence[Group]) -> list[Group]:
        """A score is only an estimate of its signal. What it misses must not pass for another signal."""
        columns = []
        for signal in signals:
            sizes = self.groups.around([signal.gene])[1]
            levels = {sizes[level]: level for level in (WHOLE, BROADEST, ALONE) if sizes[level]}
            columns += [Group(signal.gene, level) for level in {*levels.values(), signal.level}]
        return columns

    def best(
        self, others: Sequence[Group], given: Sequence[Group], holder: Group | None = None
    ) -> Group | None:
        """The group with the most evidence beyond `given`, among those unlike `others`."""
        null = self.null(given)
        genes = list(dict.fromkeys(([holder.gene] if holder else []) + self._promising(null, given)))
        means, sizes = self.groups.around(genes)
        tried = null.standardize(means[self.rows])
        evidence = _evidence(tried, sizes)
        rivals = self.scores(others)
        bound = MOST_ALIKE * np.outer(np.linalg.norm(rivals, axis=0), np.linalg.norm(means, axis=0))
        usable = (tried.z != 0) & (np.abs(rivals.T @ means) <= bound).all(axis=0)
        if not usable.any():
            return holder
        winner = int(np.argmax(usable & (evidence >= evidence[usable].max() * (1 - 1e-4))))
        return self.groups.completed(Group(genes[winner // LEVELS], winner % LEVELS))

    def _promising(self, null: NullModel, given: Sequence[Group]) -> list[int]:
        """Genes with a large z, and genes whose neighbours have one."""
        genes, residuals = self.groups.genes, np.zeros(len(self.rows), np.float32)
        residuals[self.rows] = null.residuals / max(np.abs(null.residuals).max(), 1e-300)
        basis, sizes, turn = np.linalg.svd(self.scores(given), full_matrices=False)
        spans = sizes > 1e-4 * sizes.max(initial=0)
        basis, unmix = basis[:, spans], turn[spans].T / sizes[spans]
        scores, explained = residuals @ genes, np.sum((unmix.T @ self.groups.products(given)) ** 2, axis=0)
        z = scores / np.sqrt(np.maximum(1 - explained, 0.01))
        shared = genes @ scores
        connected = (shared - basis @ (shared @ basis)) @ genes
        return _largest(z, STRONGEST) + _largest(connected, BEST_CONNECTED)

    def extended(self, signals: Sequence[Group]) -> list[Group]:
        new = self.best(signals, self.surroundings(signals))
        return [*signals, new] if new else list(signals)

    def refitted(self, signals: Sequence[Group]) -> list[Group]:
        """Each chosen again given the others, since an early one may be a blend of later ones."""
        current, settled = list(signals), 0
        for turn in range(SWEEPS * len(current)):
            others, holder = _without(current, k := turn % len(current)), current[turn % len(current)]
            current[k] = self.best(others, others, holder) or holder
            settled = settled + 1 if current[k] == holder else 1
            if settled == len(current):
                break
        return current

    def fixed_number(self, count: int) -> list[Group]:
        signals: list[Group] = []
        for _ in range(count):
            signals = self.extended(signals)
        return self.refitted(signals)

    def _outdoes_noise(self, new: Group, given: Sequence[Group]) -> bool:
        """What is spread thinly over all genes keeps the test significant, whichever of them are added."""
        scores = self.null(given).standardize(self.scores([new])[self.rows])
        size = self.groups.around([new.gene])[1][[new.level]]
        return bool(_evidence(scores, size)[0] >= 2 * math.log(len(self.groups.deviation)))

    def tested(self, first_p_value: float, alpha: float, seed: int) -> tuple[list[Group], Floats]:
        """The groups of the joint model, and for each k the P-value of there being fewer than k."""
        known: dict[frozenset[Group], float] = {frozenset(): first_p_value}

        def left_beyond(signals: list[Group]) -> float:
            if (key := frozenset(signals)) not in known:
                scores = self.null(self.surroundings(signals)).standardize(self.groups.genes)
                known[key] = scores.p_value(stream(seed, "signal", len(signals)), least_draws(alpha))
            return known[key]

        signals: list[Group] = []
        p_values: list[float] = []
        while len(signals) < MOST_SIGNALS and (p_value := left_beyond(signals)) <= alpha:
            longer = self.extended(signals)
            if len(longer) == len(signals) or (signals and not self._outdoes_noise(longer[-1], signals)):
                break
            signals, p_values = self.refitted(longer), [*p_values, p_value]
        while len(signals) > 1:  # with hindsight, fewer may explain as much
            fewer = self.refitted(_without(signals, int(np.abs(self.joint_z(signals)).argmin())))
            if (p_value := left_beyond(fewer)) <= alpha:
                p_values[-1] = max(p_values[-1], p_value)
                break
            signals, p_values = fewer, p_values[:-1]
        return signals, np.maximum.accumulate(p_values)


def _evidence(scores: Scores, sizes: Floats) -> Floats:
    """Single genes are many, so the best of them is the more overrated. A group starts ahead by its size."""
    return (scores.z * scores.damping) ** 2 + 3 * np.log(np.clip(sizes, 1, LARGE))


def _without(signals: Sequence[Group], position: int) -> list[Group]:
    return [*signals[:position], *signals[position + 1 :]]


def _largest(values: Floats, count: int) -> list[int]:
    sizes = np.abs(values)
    top = np.argpartition(-sizes, min(count, len(sizes)) - 1)[:count]
    return [int(column) for column in top[np.lexsort((top, -sizes[top]))]]
