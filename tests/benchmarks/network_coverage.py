"""How often 95% intervals hold the true correlation of AR(1) series: python tests/benchmarks/network_coverage.py"""

import numpy as np
from scipy.signal import lfilter

from survsieve.networks import correlation_interval
from survsieve.networks.estimators.correlation import conditional, marginal
from survsieve.networks.observations import observe, without_outcome

# length, AR(1) coefficient, features, measure
CASES = [
    (100, 0.0, 2, marginal),
    (100, 0.5, 2, marginal),
    (300, 0.8, 2, marginal),
    (1000, 0.8, 2, marginal),
    (100, 0.9, 2, marginal),
    (300, 0.8, 4, conditional),
    (300, 0.8, 20, conditional),
]


def linked_series(rng, length, memory, p, rho):
    """Features 0 and 1, 2 and 3, and so on have correlation rho; no others are linked."""
    noise = rng.standard_normal((length + 100, p))
    noise[:, 1::2] = rho * noise[:, ::2] + np.sqrt(1 - rho**2) * noise[:, 1::2]
    return lfilter([1], [1, -memory], noise, axis=0)[100:]


def coverage(rng, length, memory, p, measure, rho, replicates):
    """With and without the correction: the mean, and its Monte Carlo error."""
    first, second = np.triu_indices(p, 1)
    linked, hits = (first % 2 == 0) & (second == first + 1), []
    for _ in range(replicates):
        table = without_outcome(linked_series(rng, length, memory, p, rho))
        bounds = [correlation_interval(*measure(observe(table, serial))) for serial in (True, False)]
        hits.append([((low < rho) & (rho < high))[linked].mean() for low, high in bounds])
    return np.mean(hits, axis=0), np.std(hits, axis=0) / np.sqrt(replicates)


if __name__ == "__main__":
    generator = np.random.default_rng(11)
    for case in CASES:
        for truth in (0, 0.5):
            mean, error = coverage(generator, *case, truth, 4000 // case[2])
            print(
                *case[:3],
                case[3].__name__,
                f"r={truth}: {mean[0]:.3f} (SE {error[0]:.3f}); naive {mean[1]:.3f}",
            )
