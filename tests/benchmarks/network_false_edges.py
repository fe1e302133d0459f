"""False edges among strongly correlated real genes: python tests/benchmarks/network_false_edges.py [SEED]

The nodes are chosen as for a cohort: 20 genes that go with the outcome, and each one's nearest neighbour. Each node is
rebuilt from its regression on two earlier ones and its own real residuals, drawn anew, so that the true graph is known.
"""

import itertools
import sys
import warnings

import development
import numpy as np
import pandas as pd

import survsieve

ESTIMATORS = ("glasso", "neighbourhood_and", "shrinkage", "partial")
REPLICATES = 8


def nodes_of(study):
    Z = ((study.X - study.X.mean()) / study.X.std()).to_numpy()
    genes = np.argsort(-np.abs(study.y["event"] @ Z))[:20]
    strength = np.abs(Z[:, genes].T @ Z)
    strength[:, genes] = 0
    return Z[:, pd.unique(np.append(genes, strength.argmax(axis=1)))]


def rebuild(Z, generator):
    n, p = Z.shape
    X, linked = np.empty((n, p)), np.zeros((p, p), bool)
    for node in range(p):
        parents = np.argsort(-np.abs(Z[:, node] @ Z[:, :node]))[:2]
        slopes = np.linalg.lstsq(Z[:, parents], Z[:, node])[0]
        X[:, node] = X[:, parents] @ slopes + generator.permutation(Z[:, node] - Z[:, parents] @ slopes)
        family = np.append(parents, node)
        linked[np.ix_(family, family)] = True  # two parents are linked given their child
    return X, np.triu(linked, 1)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # glasso cautions that it is dense
    generator, rows = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 1), []
    for name in development.NAMES:
        Z = nodes_of(development.load(name))
        draws = [rebuild(Z, generator) for _ in range(REPLICATES)]
        for (X, truth), estimator in itertools.product(draws, ESTIMATORS):
            found = np.triu(survsieve.network(X, estimator).adjacency, 1)
            rows.append((name, estimator, (found & ~truth).sum() / max(found.sum(), 1), found[truth].mean()))
    table = pd.DataFrame(rows, columns=["data", "estimator", "false", "found"])
    print(table.pivot_table(index="data", columns="estimator").round(2).to_string())
    print(table.drop(columns="data").groupby("estimator").agg(["mean", "sem"]).round(3))
