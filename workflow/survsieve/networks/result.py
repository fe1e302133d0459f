"""An estimated network. Vectors over pairs follow the upper triangle, row by row."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survsieve.data import Bools, Floats

if TYPE_CHECKING:
    import networkx as nx


def upper(matrix: NDArray[Any]) -> NDArray[Any]:
    return matrix[np.triu_indices(len(matrix), 1)]


def symmetric(pairs: NDArray[Any], p: int) -> NDArray[Any]:
    """Undo `upper`, with a zero diagonal."""
    matrix = np.zeros((p, p), pairs.dtype)
    rows, columns = np.triu_indices(p, 1)
    matrix[rows, columns] = matrix[columns, rows] = pairs
    return matrix


def pair_table(nodes: NDArray[np.str_], columns: dict[str, NDArray[Any]]) -> pd.DataFrame:
    first, second = np.triu_indices(len(nodes), 1)
    return pd.DataFrame({"source": nodes[first], "target": nodes[second], **columns})


def partial_correlations(precision: Floats) -> Floats:
    """Per pair."""
    root = np.sqrt(np.diag(precision))
    return upper(0.0 - precision / np.outer(root, root))


@dataclass(frozen=True)
class EdgeWeights:
    """What an estimator returns."""

    weight: Floats  # per pair
    edge: Bools  # per pair
    statistics: dict[str, Floats] = field(default_factory=dict)  # more columns, per pair
    settled: dict[str, float] = field(default_factory=dict)  # what was tuned on the data
    cautions: tuple[str, ...] = ()
    covariance: Floats | None = None


@dataclass(frozen=True)
class Network:
    estimator: str
    nodes: NDArray[np.str_] = field(repr=False)
    weights: Floats = field(repr=False)  # p x p, zero diagonal; a test never changes a weight
    adjacency: Bools = field(repr=False)  # p x p: the pairs that count as edges
    pairs: pd.DataFrame = field(repr=False)  # a row per pair, with its uncertainty
    settled: dict[str, float]
    cautions: tuple[str, ...]
    covariance: Floats | None = field(
        repr=False
    )  # of the shrinkage estimators and glasso, on the input scale

    @property
    def edges(self) -> pd.DataFrame:
        """A row per edge, the strongest first."""
        edges = self.pairs[self.pairs["edge"]].drop(columns="edge")
        return edges.sort_values("weight", key=np.abs, ascending=False, kind="stable", ignore_index=True)

    def to_networkx(self) -> nx.Graph:
        import networkx as nx  # slow to load

        graph = nx.Graph(estimator=self.estimator)
        graph.add_nodes_from(self.nodes.tolist())
        graph.add_edges_from(
            (row.pop("source"), row.pop("target"), row) for row in self.edges.to_dict("records")
        )
        return graph
