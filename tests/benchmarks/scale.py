"""Time and peak memory on tall, wide and matched data, each run in a process of its own.

uv run python tests/benchmarks/scale.py tall --methods cv stability --adelie-python ENV/bin/python
uv run python tests/benchmarks/scale.py pairs --family binomial
uv run python tests/benchmarks/scale.py wide --methods crt associate signals RiskModel

A method is any name that `select` takes, or associate, signals or RiskModel. Times are CPU seconds on one thread, with
the kernels loaded. The peak is that of the whole process, the matrix included. Unix only.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

SHAPES = {
    "tall": ((5_000, 3_000), (50_000, 3_000)),
    "pairs": ((10_000, 1_000),) * 2,
    "wide": ((500, 450_000),),
}
EFFECTS, EFFECT, RHO = 20, 0.15, 0.5
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def draw(n, p, family, seed):
    """Neighbours are correlated. Matched pairs are rows 2i and 2i + 1: a case and a control, if binomial."""
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n, p))
    for rows in np.array_split(X, max(X.size // 2**20, 1)):
        rows[:, 1::2] = RHO * rows[:, : p - 1 : 2] + np.sqrt(1 - RHO**2) * rows[:, 1::2]
    predictor = X[:, : p - p % EFFECTS : p // EFFECTS] @ np.resize([EFFECT, -EFFECT], EFFECTS)
    if family == "gaussian":
        return X, predictor + generator.standard_normal(n)
    if family == "binomial":
        liability = (predictor + generator.gumbel(size=n)).reshape(-1, 2)
        return X, (liability > liability[:, ::-1]).ravel().astype(float)
    times, censoring = generator.exponential(np.exp(-predictor)), generator.exponential(1.0, n)
    y = np.empty(n, [("event", bool), ("time", float)])
    y["event"], y["time"] = times <= censoring, np.minimum(times, censoring)
    return X, y


def run(method, X, y, family, strata):
    import survsieve

    if method in ("associate", "signals"):
        return len(getattr(survsieve, method)(X, y, family=family, strata=strata, seed=1).table)
    if method == "RiskModel":
        return len(survsieve.RiskModel(family=family).fit(X, y, strata=strata).predict(X[:2]))
    selection = survsieve.select(X, y, method=method, family=family, strata=strata, seed=1)
    return selection.fit.lambdas.tolist() if method == "cv" else len(selection.selected)


def adelie_cv(X, y, lambdas):
    """Only the lambdas that survsieve needed, and neither the copying of folds nor their scoring."""
    from cox_peer import adelie_solver

    solve, folds, seconds = adelie_solver(), np.arange(len(X)) % 10, 0.0
    for fold in range(11):
        rows = folds != fold
        part = np.asfortranarray(X[rows])
        start = time.process_time()
        solve(part, np.zeros(len(part)), y["time"][rows], y["event"][rows].astype(float), np.array(lambdas))
        seconds += time.process_time() - start
    return seconds


def measure(method, n, p, family, matched, seed, lambdas=None):
    X, y = draw(n, p, family, seed)
    if method == "adelie":
        return {"seconds": adelie_cv(X, y, lambdas)}
    run(method, *draw(200, 100, family, seed), family, np.arange(200) // 2 if matched else None)
    start = time.process_time()
    result = run(method, X, y, family, np.arange(n) // 2 if matched else None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"seconds": time.process_time() - start, "peak": peak, "result": result}


def in_own_process(python, *arguments):
    code = "import json, sys, scale; print(json.dumps(scale.measure(*json.loads(sys.argv[1]))))"
    command = [python, "-c", code, json.dumps(arguments)]
    done = subprocess.run(
        command, cwd=Path(__file__).parent, env=ONE_THREAD, check=True, stdout=subprocess.PIPE
    )
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--methods", nargs="+", default=["cv", "stability"])
    parser.add_argument("--family", default="cox")
    parser.add_argument("--adelie-python", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(
        "| Method | Data | Seconds | Over the first | Peak GB | Peak over the matrix |\n|---|---|---|---|---|---|"
    )
    for method in options.methods:
        runs = []
        for n, p in SHAPES[options.shape]:
            matched = options.shape == "pairs" and bool(runs)
            case = n, p, options.family, matched, options.seed
            runs.append(last := in_own_process(sys.executable, method, *case))
            print(
                f"| {method} | {n} x {p}{', pairs' * matched} | {last['seconds']:.3g} | "
                f"{last['seconds'] / runs[0]['seconds']:.1f} | {last['peak'] / 1e9:.2f} | "
                f"{last['peak'] / (8 * n * p):.2f} |",
                flush=True,
            )
        if method == "cv" and options.adelie_python and options.family == "cox" and not matched:
            seconds = in_own_process(options.adelie_python, "adelie", *case, last["result"])["seconds"]
            print(
                f"| adelie's cv | {n} x {p} | {seconds:.3g} | {seconds / last['seconds']:.1f} times cv | | |"
            )


if __name__ == "__main__":
    main()
