"""CPU seconds of every method and network estimator through the Python API, on small and large data.

uv run python tests/benchmarks/features.py [SEED]

A first call's time includes whatever it compiles; point NUMBA_CACHE_DIR at an empty folder to see that.
"""

import sys
import time
import warnings

import survsieve
from survsieve.config.networks import ESTIMATORS
from survsieve.config.simulations import Scenario
from survsieve.data import survival_array
from survsieve.selection.registry import METHODS, parse_method
from survsieve.simulation.generate import simulate

SEED = int(sys.argv[1]) if sys.argv[1:] else 1


def row(name, work, small, *others):
    cells = []
    for data in (small, small, *others):
        start = time.process_time()
        work(data)
        cells.append(f"{time.process_time() - start:.3f}")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def example(n, p, family):
    scenario = Scenario(n=n, p=p, rho=0.6, q=8, effect=0.7, spacing=None, family=family)
    data = simulate(scenario, SEED, 1)[0]
    return data.X, survival_array(data.event, data.y) if family == "cox" else data.y


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    shapes = (80, 500), (300, 8000), (420, 54_675)
    data = {family: [example(n, p, family) for n, p in shapes] for family in ("cox", "gaussian")}
    print(
        "| Method | first call | " + " | ".join(f"{n} x {p:,}" for n, p in shapes) + " |\n" + "|---" * 5 + "|"
    )
    row("path", lambda given: survsieve.path(*given), *data["cox"])
    for name in METHODS:
        family = parse_method(name).families[0]
        row(name, lambda given, m=name, f=family: survsieve.select(*given, m, family=f), *data[family])
    shapes = (60, 20), (400, 100), (400, 300)
    matrices = [example(n, p, "gaussian")[0] for n, p in shapes]
    print(
        "\n| Estimator | first call | "
        + " | ".join(f"{n} x {p}" for n, p in shapes)
        + " |\n"
        + "|---" * 5
        + "|"
    )
    for name in ESTIMATORS:
        row(name, lambda X, estimator=name: survsieve.network(X, estimator), *matrices)
