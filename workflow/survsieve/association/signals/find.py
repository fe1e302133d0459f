"""From a data set to its signals."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from survsieve.association.null import global_p_value
from survsieve.association.signals.groups import Group, Groups
from survsieve.association.signals.out_of_sample import FOLDS, CrossFit, cross_fit, effects
from survsieve.association.signals.search import MOST_SIGNALS, Search, least_draws
from survsieve.data import Dataset, Floats, Ints, finite_matrix
from survsieve.data.adjustment import stratum_means
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.models.linalg.threads import one_thread

if TYPE_CHECKING:
    import pandas as pd

LEAD_GENES = 5


@dataclass(frozen=True)
class Signal:
    """Its score is the sum of weight x (value - centre) / scale over its members, the lead genes first."""

    members: Ints
    weights: Floats
    centre: Floats
    scale: Floats
    z: Floats  # of each member, given the adjusters and the other signals
    p_value: float

    def score(self, values: Floats) -> Floats:
        """From the members' columns."""
        slopes = self.weights / self.scale
        return values @ slopes - self.centre @ slopes

    def lead_genes(self, names: NDArray[Any]) -> str:
        return ", ".join(list(dict.fromkeys(map(str, names[self.members])))[:LEAD_GENES])


@dataclass(frozen=True, repr=False)
class Signals:
    signals: tuple[Signal, ...]
    p_value: float  # of any signal at all
    width: int  # the number of features
    names: NDArray[np.str_] | None
    estimates: dict[str, Floats] = field(default_factory=dict)  # out of sample; columns of `table`
    cross_fit: CrossFit | None = None
    at_limit: bool = False  # the search stopped at its limit, so there may be more

    def __len__(self) -> int:
        return len(self.signals)

    def __repr__(self) -> str:
        return f"Signals({len(self)} found; any signal at all: P = {self.p_value:.2g})"

    @property
    def _features(self) -> NDArray[Any]:
        return np.arange(self.width) if self.names is None else self.names

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row per signal, the strongest first. Effects are out of sample, per SD, given the other signals."""
        import pandas as pd

        rows = [
            (number, signal.p_value, len(signal.members), signal.lead_genes(self._features))
            for number, signal in enumerate(self.signals, 1)
        ]
        return pd.DataFrame(rows, columns=["signal", "p_value", "size", "lead_genes"]).assign(
            **self.estimates
        )

    @cached_property
    def genes(self) -> "pd.DataFrame":
        """A row per member."""
        import pandas as pd

        rows = [
            (number, *member)
            for number, own in enumerate(self.signals, 1)
            for member in zip(
                self._features[own.members], own.weights, own.centre, own.scale, own.z, strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["signal", "feature", "weight", "centre", "scale", "z"])

    def scores(self, X: Any) -> Floats:
        """Samples x signals, in standard deviations of the samples searched; higher is worse.

        A data frame's columns are found by name, if the searched one had names.
        """
        if self.names is not None and hasattr(X, "columns"):
            given = [str(name) for name in X.columns]
            if given != self.names.tolist():
                return self._scores_by_name(X, given)
        matrix = finite_matrix(X, "X")
        if matrix.shape[1] != self.width:
            raise InputError(
                f"X has {matrix.shape[1]} features, and the signals were found among {self.width}"
            )
        columns = [signal.score(matrix[:, signal.members]) for signal in self.signals]
        return np.column_stack([np.empty((len(matrix), 0)), *columns])

    def _scores_by_name(self, X: Any, given: list[str]) -> Floats:
        counts, position = Counter(given), {name: column for column, name in enumerate(given)}
        columns = []
        for signal in self.signals:
            names = self._features[signal.members].tolist()
            if unclear := [name for name in names if counts[name] != 1]:
                raise InputError(f"X must have exactly one column for each of {listed(unclear)}")
            columns.append(signal.score(finite_matrix(X.iloc[:, [position[name] for name in names]], "X")))
        return np.column_stack([np.empty((len(X), 0)), *columns])


def find_signals(data: Dataset, alpha: float, seed: int, estimate: bool = True) -> Signals:
    """`estimate` adds the out-of-sample effects, which take a search per fold."""
    with one_thread():
        p_value = global_p_value(data, seed, least_draws(alpha))
        if p_value > alpha:
            return Signals((), p_value, data.p, data.features, _no_estimates(data, 0) if estimate else {})
        groups = Groups(data)
        search = Search(data, groups)
        model, p_values = search.tested(p_value, alpha, seed)
        ranked, signs, count = search.ranked(model)
        chosen, signs = ranked[:count], signs[:count]
        signals = tuple(_describe(data, search, chosen, k, signs[k], p_values[k]) for k in range(count))
        found = Signals(signals, p_value, data.p, data.features, at_limit=len(model) == MOST_SIGNALS)
        if not estimate:
            return found
        if not signals or data.outcome.information < FOLDS:
            return replace(found, estimates=_no_estimates(data, len(signals)))
        held_out = cross_fit(data, groups, search.scores(chosen) * signs, len(model), seed)
        estimates = effects(data, held_out.scores) | {"found_again": held_out.found_again}
        return replace(found, estimates=estimates, cross_fit=held_out)


def _no_estimates(data: Dataset, count: int) -> dict[str, Floats]:
    return effects(data, np.zeros((data.n, count))) | {"found_again": np.full(count, np.nan)}


def _describe(
    data: Dataset, search: Search, chosen: list[Group], rank: int, sign: float, p_value: float
) -> Signal:
    groups, others = search.groups, chosen[:rank] + chosen[rank + 1 :]
    members, signs = groups.members(chosen[rank])
    z = search.null(others).standardize(groups.genes[:, members]).z.astype(float)
    order = np.argsort(-sign * signs * z, kind="stable")
    members, signs = members[order], sign * signs[order]
    slopes = np.zeros(data.p)
    slopes[members] = signs / groups.deviation[members]
    total = (data.X @ slopes)[:, None]
    spread = np.std(total - stratum_means(total, data.strata), ddof=1)
    centre = data.X.mean(axis=0)[members]
    return Signal(members, signs / spread, centre, groups.deviation[members], z[order], float(p_value))
