"""The Cox solver against glmnet, adelie and scikit-survival: same data, lambdas, folds and subsamples.

uv run python tests/benchmarks/cox.py --rscript Rscript --rscript OTHER/bin/Rscript --adelie-python ENV/bin/python

--shapes takes NxP, cohort, and the names in development.py; NxP+entry simulates delayed entry, and also times
survsieve with the entry times ignored. --tasks 1 times only the first task, and so on.

Times are CPU seconds on one thread, the best of up to five runs; peers run at their default tolerance. A peer's CV is
skipped (inf) where its one whole path already takes over 3 s (R) or 10 s (Python).
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import development
import numpy as np
from cox_peer import best_time

import survsieve
from survsieve.cohort import gse10846
from survsieve.config.simulations import Scenario
from survsieve.data import make_dataset, survival_array
from survsieve.models.linalg.threads import one_thread
from survsieve.selection.cv.fit import cross_validate
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.resampling import assign_folds, complementary_halves
from survsieve.simulation.generate import simulate

HERE = Path(__file__).parent
SHAPES = ("100x1000", "200x1000", "cohort", "412x20000")
TASKS = ("first 50 lambdas", "whole path", "10-fold CV", "stability")
IGNORED = "survsieve without entry"
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def load(shape, seed):
    if shape == "cohort":
        expression, clinical = gse10846.load()
        kept = clinical["years"] > 0  # glmnet refuses a time of 0
        return make_dataset(
            expression[kept], survival_array(clinical["status"][kept] == "dead", clinical["years"][kept])
        )
    if shape in development.NAMES:
        return make_dataset(*development.load(shape)[:2])
    size, late, _ = shape.partition("+entry")
    n, p = map(int, size.split("x"))
    keys = {"entry": 0.7, "q": 6, "effect": 0.5} if late else {}
    return simulate(Scenario(n=n, p=p, rho=0.5, **keys), seed, 1)[0]


def write_inputs(data, folder, seed, tasks=4):
    """Returns survsieve's own tasks on those inputs."""
    X, y, generator = data.X, survival_array(data.event, data.y), np.random.default_rng(seed)
    entry, times = data.outcome.entry, np.unique(data.y)
    lambdas, folds = survsieve.path(X, y, entry=entry).lambdas, assign_folds(data, 10, generator)
    # Weakening changes no cost, and the peers would need a copy of the matrix for it.
    stability = {"method": "stability", "weakness": 1, "seed": seed, "entry": entry}
    inputs = {
        "X": X,
        "time": np.searchsorted(times, data.y, side="right") / data.n + 1,
        "start": np.searchsorted(times, data.outcome.start, side="right") / data.n + 1,
        "tasks": np.array([tasks]),
        "event": data.event,
        "lambdas": lambdas,
        "folds": folds,
        "halves": complementary_halves(data, 100, generator)[0],
        "half_lambdas": survsieve.select(X, y, **stability).fit.lambdas,
    }
    for name, values in inputs.items():
        values.astype(float).tofile(folder / name)
    return (
        lambda: survsieve.path(X, y, lambdas[:50], entry=entry),
        lambda: survsieve.path(X, y, lambdas, entry=entry),
        lambda: cross_validate(make_dataset(X, y, entry=entry), CvFit(), folds, lambdas),
        lambda: survsieve.select(X, y, **stability),
    )[:tasks]


def run_peer(command, folder):
    run = subprocess.run([*command, folder], env=ONE_THREAD, check=True, stdout=subprocess.PIPE)
    return json.loads(run.stdout.splitlines()[-1])


def compare(data, peers, folder, seed, tasks):
    with one_thread():
        times = {"survsieve": [best_time(task) for task in write_inputs(data, folder, seed, tasks)]}
        if data.outcome.entry is not None:
            plain = replace(data, outcome=replace(data.outcome, entry=None))
            with tempfile.TemporaryDirectory() as other:
                times[IGNORED] = [best_time(task) for task in write_inputs(plain, Path(other), seed, tasks)]
    for command in peers:
        times |= run_peer(command, folder)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", action="append", default=[])
    parser.add_argument("--adelie-python")
    parser.add_argument("--shapes", nargs="+", default=SHAPES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=len(TASKS))
    options = parser.parse_args()
    peers = [[rscript, HERE / "cox_peer.R"] for rscript in options.rscript]
    peers += [[options.adelie_python, HERE / "cox_peer.py", "adelie"]] if options.adelie_python else []
    peers += [[sys.executable, HERE / "cox_peer.py", "scikit-survival"]]
    for shape in options.shapes:
        with tempfile.TemporaryDirectory() as folder:
            times = compare(load(shape, options.seed), peers, Path(folder), options.seed, options.tasks)
        if shape == options.shapes[0]:
            print(
                f"| Data | Task | {' | '.join(times)} | Ratio to the fastest |\n|{'---|' * (len(times) + 3)}"
            )
        for position, task in enumerate(TASKS[: options.tasks]):
            own, *others = (seconds[position] for name, seconds in times.items() if name != IGNORED)
            cells = " | ".join(f"{seconds[position]:.3g}" for seconds in times.values())
            print(f"| {shape} | {task} | {cells} | {min(others) / own:.1f} |", flush=True)


if __name__ == "__main__":
    main()
