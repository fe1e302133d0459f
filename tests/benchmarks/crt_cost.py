"""crt's CPU time against stability's, on the same data: uv run python tests/benchmarks/crt_cost.py [SEED]"""

import sys
import time

import numpy as np

from survsieve.config.simulations import Scenario
from survsieve.selection.registry import parse_method
from survsieve.selection.run import run_fit
from survsieve.simulation.generate import simulate

FITS = [parse_method(name).fit for name in ("crt", "stability")]
CELLS = [
    *({"n": n, "p": 1000, "rho": rho} for n in (100, 200) for rho in (0, 0.5, 0.8)),
    {"n": 200, "p": 1000, "rho": 0.5, "design": "factors"},
    {"n": 200, "p": 1000, "rho": 0.5, "distinct_times": 4},
    {"n": 200, "p": 1000, "rho": 0.8, "q": 10},
    {"n": 400, "p": 1000, "rho": 0.5, "q": 30, "effect": 0.4, "spacing": 30},
    {"n": 412, "p": 4000, "rho": 0.8},
    {"n": 412, "p": 54675, "rho": 0.8},
]


def seconds(data, fit):
    start = time.process_time()
    run_fit(data, fit, 1)
    return time.process_time() - start


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    print("| Data | crt, ms | stability, ms | Ratio |\n|---|---|---|---|")
    for cell in CELLS:
        times = []
        for replicate in range(20 if cell["p"] < 10_000 else 2):
            data = simulate(Scenario(**cell), seed, replicate)[0]
            times.append(np.min([[seconds(data, fit) for fit in FITS] for _ in range(3)], axis=0))
        crt, stability = 1000 * np.mean(times, axis=0)
        label = ", ".join(f"{key} {value}" for key, value in cell.items())
        print(f"| {label} | {crt:.1f} | {stability:.1f} | {crt / stability:.2f} |", flush=True)
