"""`survsieve.network`."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.config.base import parse
from survsieve.config.networks import ESTIMATORS, Tuning, known_estimator
from survsieve.errors import InputError
from survsieve.lookup import resolve
from survsieve.models.linalg.threads import one_thread
from survsieve.networks.inference.bootstrap import edge_stability, require_room
from survsieve.networks.observations import Observations, observe_nodes, require_size, without_outcome
from survsieve.networks.result import EdgeWeights, Network, pair_table, symmetric, upper
from survsieve.seeds import stream


def network(
    X: Any,
    estimator: str = "glasso",
    *,
    adjust: Any = None,
    strata: Any = None,
    autocorrelated: bool = False,
    seed: int = 1,
    **settings: Any,
) -> Network:
    """Estimate the network among the columns of X, after regressing out `adjust` and `strata`.

    Parameters
    ----------
    X : array or DataFrame, samples x features
    estimator : str
        Any estimator of the config.
    adjust, strata, seed
        As in `select`.
    autocorrelated : bool
        Whether rows are consecutive points of a series.
    **settings
        bootstrap and confidence, and those that the estimator reads: fdr; gamma, penalty, n_lambdas,
        lambda_min_ratio, threshold; bins; k, tolerance.

    Returns
    -------
    Network
        `weights` is features x features, and `edges` has a row per edge.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 4))
    >>> X[:, 1] += X[:, 0]
    >>> network(X, "pearson").edges[["source", "target"]].to_numpy().tolist()
    [['0', '1']]
    """
    tuning, usable = parse(Tuning, settings), ESTIMATORS[known_estimator(estimator)].settings
    if unused := sorted(set(settings) - set(usable)):
        raise InputError(f"{estimator} has no setting {unused[0]}; its settings are {', '.join(usable)}")
    data = without_outcome(X, adjust, strata)
    result = estimate_network(
        observe_nodes(data, autocorrelated), data.feature_names, estimator, tuning, seed
    )
    for caution in result.cautions:
        warnings.warn(caution, stacklevel=2)
    return result


def estimate_network(
    data: Observations, nodes: NDArray[np.str_], name: str, tuning: Tuning, seed: int
) -> Network:
    require_size(data.p, name, ESTIMATORS[name].max_nodes)
    require_room(data.p, tuning.bootstrap)
    estimate, stability = EdgeWeights(np.empty(0), np.empty(0, bool)), {}
    with one_thread():
        if data.p > 1:
            estimator = resolve(ESTIMATORS[name].function)
            estimate = estimator(data, tuning, stream(seed, "network"))
            if tuning.bootstrap:
                stability = edge_stability(data, name, estimator, tuning, seed)
        columns = {"weight": estimate.weight, "edge": estimate.edge, "correlation": upper(data.correlation)}
    return Network(
        name,
        nodes,
        symmetric(estimate.weight, data.p),
        symmetric(estimate.edge, data.p),
        pair_table(nodes, columns | estimate.statistics | stability),
        estimate.settled,
        estimate.cautions,
        estimate.covariance,
    )
