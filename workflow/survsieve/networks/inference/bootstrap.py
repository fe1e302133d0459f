"""How much of a network survives resampling."""

from collections.abc import Callable

import numpy as np

from survsieve.config.networks import ESTIMATORS, Tuning
from survsieve.data import Floats, Ints
from survsieve.errors import InputError
from survsieve.networks.inference.serial import block_length
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights
from survsieve.progress import progress
from survsieve.seeds import stream

MAX_STORED = 50_000_000  # resampled weights, held for their quantiles

Estimator = Callable[[Observations, Tuning, np.random.Generator], EdgeWeights]


def require_room(p: int, resamples: int) -> None:
    pairs = p * (p - 1) // 2
    if pairs * resamples > MAX_STORED:
        raise InputError(f"with {p:,} features, bootstrap can be at most {MAX_STORED // pairs:,}")


def resample(n: int, block: int, rng: np.random.Generator) -> Ints:
    """Runs of `block` consecutive rows, which wrap around at the end."""
    starts = rng.integers(n, size=-(-n // block))
    return ((starts[:, None] + np.arange(block)) % n).ravel()[:n]


def edge_stability(
    data: Observations, name: str, estimator: Estimator, tuning: Tuning, seed: int
) -> dict[str, Floats]:
    """Per pair: the share of resamples in which it is an edge, and percentiles of its weight."""
    block = block_length(data) if data.serial else 1
    weights = np.empty((tuning.bootstrap, data.p * (data.p - 1) // 2), np.float32)
    counts = np.zeros(weights.shape[1])
    for draw in progress(range(tuning.bootstrap), f"bootstrap of {name}"):
        rng = stream(seed, "network bootstrap", draw)
        rows = resample(len(data.Z), block, rng)
        # To mutual information a repeated sample looks like dependence, so there each counts once.
        rows = rows if ESTIMATORS[name].signed else np.unique(rows)
        try:
            estimate = estimator(data.take(rows), tuning, rng)
        except InputError as error:
            raise InputError(
                f"the bootstrap failed, as a resample has about 63% of the distinct samples: {error}"
            ) from None
        weights[draw] = estimate.weight
        counts += estimate.edge
    tail = (1 - tuning.confidence) / 2
    low, high = np.quantile(weights, [tail, 1 - tail], axis=0).astype(float)
    return {"stability": counts / tuning.bootstrap, "bootstrap_low": low, "bootstrap_high": high}
