"""crt on tall, wide and matched data: python tests/benchmarks/crt_scale.py [CASE ...]

Each case has ten true features among correlated ones. The peak is of NumPy's arrays, the matrix included.
"""

import sys
import time
import tracemalloc

import numpy as np

import survsieve
from survsieve.data import survival_array

CASES = {
    "5000": (5_000, 3_000, None),
    "50000": (50_000, 3_000, None),
    "unmatched": (10_000, 1_000, None),
    "pairs": (10_000, 1_000, 2),
    "wide": (500, 450_000, None),
}


def study(n, p):
    generator = np.random.default_rng(1)
    X = generator.standard_normal((n, p))
    for row in X:
        row[1:] += 0.7 * row[:-1]
    risk = X[:, :: p // 10].sum(axis=1) * max(0.15, 10 / n**0.5)
    return X, survival_array(generator.random(n) < 0.7, generator.standard_exponential(n) * np.exp(-risk))


if __name__ == "__main__":
    survsieve.select(*study(200, 100))  # loads the kernels
    print("| Data | CPU seconds | Peak, GB | Peak / matrix | Listed |\n|---|---|---|---|---|")
    for n, p, size in map(CASES.get, sys.argv[1:] or CASES):
        X, y = study(n, p)
        tracemalloc.start()
        start = time.process_time()
        listed = survsieve.select(X, y, strata=size and np.arange(n) // size).selected
        seconds, peak = time.process_time() - start, X.nbytes + tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        label = f"{n:,} x {p:,}" + (", matched pairs" if size else "")
        print(
            f"| {label} | {seconds:.2f} | {peak / 1e9:.2f} | {peak / X.nbytes:.2f} | {len(listed)} |",
            flush=True,
        )
        del X
