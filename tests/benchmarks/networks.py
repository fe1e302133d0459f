"""glasso against qgraph's EBICglasso, and all-pairs k-NN information against scikit-learn, in CPU seconds.

python tests/benchmarks/networks.py [--rscript RSCRIPT]
"""

import argparse
import json
import subprocess
import tempfile
import time

import numpy as np
from sklearn.feature_selection import mutual_info_regression
from threadpoolctl import threadpool_limits

import survsieve
from survsieve.cohort import gse10846
from survsieve.networks.result import upper

QGRAPH = """
X <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
invisible(loadNamespace("qgraph"))
spent <- system.time(net <- suppressWarnings(qgraph::EBICglasso(cor(X), nrow(X), verbose = FALSE)))
cat(jsonlite::toJSON(list(sum(spent[1:2]), net[lower.tri(net)]), digits = 10, auto_unbox = TRUE))
"""


def ours(X, estimator, **settings):
    survsieve.network(X[:20, :20], estimator, **settings)  # loads the compiled code
    start = time.process_time()
    fit = survsieve.network(X, estimator, **settings)
    return time.process_time() - start, upper(fit.weights)


def qgraph(X, rscript):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, X, delimiter=",")
        seconds, weights = json.loads(subprocess.check_output([rscript, "-e", QGRAPH, file.name]))
    return seconds, np.array(weights)


def scikit_learn(X):
    start = time.process_time()
    rows = [mutual_info_regression(X[:, j + 1 :], X[:, j], random_state=0) for j in range(X.shape[1] - 1)]
    return time.process_time() - start, np.concatenate(rows)


def show(title, own, peer):
    print(
        f"{title}: {own[0]:.3f} s against {peer[0]:.1f} s, {peer[0] / own[0]:.1f}x; largest difference "
        f"{np.abs(own[1] - peer[1]).max():.1e}; non-zero {np.count_nonzero(own[1])} and {np.count_nonzero(peer[1])}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has qgraph and jsonlite")
    rscript = parser.parse_args().rscript
    expression, clinical = gse10846.load()
    genes = expression[clinical["years"] > 0].to_numpy()
    variable, first = genes[:, np.argsort(-genes.var(axis=0))[:200]], genes[:, :200]
    with threadpool_limits(1):
        for name, X in (("most variable", variable), ("first", first)):
            show(f"glasso, {name} genes, {X.shape}", ours(X, "glasso"), qgraph(X, rscript))
        # Each program breaks ties at random in its own way, so the rounded values are untied for both.
        X = variable[:, :100] + np.random.default_rng(0).uniform(-5e-4, 5e-4, (len(genes), 100))
        peer = scikit_learn(X)
        show(f"mi_knn, {X.shape}", ours(X, "mi_knn", fdr=None), peer)
        show("mi_knn with its permutation tests, against scikit-learn without", ours(X, "mi_knn"), peer)
