"""How well each estimator recovers a known graph."""

import itertools
import math

import numpy as np
import pandas as pd

from survsieve.config.networks import RecoveryStudy
from survsieve.data import Bools, Floats
from survsieve.errors import InputError
from survsieve.networks.api import estimate_network
from survsieve.networks.observations import observe, without_outcome
from survsieve.networks.result import upper
from survsieve.progress import progress
from survsieve.seeds import stream

HUB_SIZE = 6  # a hub and its five targets
# The parents of a node. They are independent of one another, and come before it.
PARENTS = {
    "chain": lambda node: [node - 1] if node else [],
    "collider": lambda node: [node - 2, node - 1] if node % 3 == 2 else [],
    "hub": lambda node: [node - node % HUB_SIZE] if node % HUB_SIZE else [],
}
CELL = ["graph", "n", "estimator"]
RATES = ("sensitivity", "fdr", "indirect")


def simulate_graph(
    graph: str, n: int, p: int, strength: float, rng: np.random.Generator
) -> tuple[Floats, Bools]:
    """Gaussian data in which every arrow has correlation `strength`, and the arrows as undirected edges."""
    X, truth = rng.standard_normal((n, p)), np.zeros((p, p), bool)
    for node in range(p):
        parents = PARENTS[graph](node)
        noise = math.sqrt(1 - len(parents) * strength**2)
        X[:, node] = noise * X[:, node] + strength * X[:, parents].sum(axis=1)
        truth[node, parents] = True
    return X, truth | truth.T


def _score(found: Bools, truth: Bools) -> dict[str, float]:
    edge, real, two_steps = upper(found), upper(truth), upper(truth @ truth & ~truth)
    return {
        "sensitivity": edge[real].mean(),
        "fdr": (edge & ~real).sum() / max(edge.sum(), 1),
        "indirect": edge[two_steps].mean(),
    }


def run_recovery(study: RecoveryStudy, seed: int) -> pd.DataFrame:
    """A row per data set and estimator. All estimators see the same data sets."""
    rows: list[dict[str, object]] = []
    for graph, n, replicate in progress(
        list(itertools.product(study.graphs, study.n, range(study.replicates))), study.name
    ):
        rng = stream(seed, "network study", graph, n, study.p, study.strength, replicate)
        X, truth = simulate_graph(graph, n, study.p, study.strength, rng)
        table, own_seed = without_outcome(X), int(rng.integers(2**62))
        data = observe(table)
        for name in study.estimators:
            row = {"graph": graph, "n": n, "estimator": name, "replicate": replicate, "status": "ok"}
            try:
                found = estimate_network(data, table.feature_names, name, study.tuning(name), own_seed)
                rows.append({**row, **_score(found.adjacency, truth)})
            except InputError as error:
                rows.append({**row, "status": str(error)})
    return pd.DataFrame(rows, columns=[*CELL, "replicate", *RATES, "status"])


def summarize_recovery(replicates: pd.DataFrame) -> pd.DataFrame:
    """Means with Monte Carlo standard errors. Failed replicates are counted and left out."""
    cells = replicates.groupby(CELL, sort=False)
    columns = {}
    for rate in RATES:
        columns[rate], columns[f"{rate}_se"] = cells[rate].mean(), cells[rate].sem()
    done = cells["fdr"].count()
    return pd.DataFrame(columns | {"replicates": done, "failed": cells.size() - done}).reset_index()
