"""Continuous and binary outcomes against cv.glmnet, skglm and rep_pls: same data, lambdas and folds.

uv run python tests/benchmarks/penalties.py --rscript Rscript --skglm-python ENV/bin/python

Times are CPU seconds on one thread, the best of up to five runs; peers run at their default tolerance.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from cox import HERE, ONE_THREAD
from cox_peer import best_time

import survsieve
from survsieve.config.simulations import Scenario
from survsieve.data import make_dataset
from survsieve.models.linalg.threads import one_thread
from survsieve.selection.cv.fit import cross_validate
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.resampling import assign_folds
from survsieve.simulation.generate import simulate

TASKS = {"gaussian": "cv.glmnet", "binomial": "cv.glmnet", "mcp": "skglm", "pls": "rep_pls"}
DESIGN = {"design": "chain", "rho": 0.5, "coefficients": (0.2, 0.5, 0.8, 1.1, 1.4), "spacing": 1, "noise": 1}


def compare(task, n, p, peer):
    """Our time, our time without the early stop of cross-validation, and the peer's."""
    family = "binomial" if task == "binomial" else "gaussian"
    data = simulate(Scenario(family=family, n=n, p=p, **DESIGN), 1, 1)[0]
    X, y, folds = data.X, data.y, assign_folds(data, 10, np.random.default_rng(1))
    lambdas = survsieve.path(X, y, family=family, n_lambdas=2, lambda_min_ratio=0.9).lambdas[
        0
    ] * np.geomspace(1, 0.01, 100)

    def ours(full_grid):
        if task == "mcp":
            assert survsieve.path(X, y, lambdas, family=family, penalty="mcp").converged.all()
        elif task == "pls":
            survsieve.select(X, y, "pls", family=family, splits=10)
        else:
            cross_validate(make_dataset(X, y, family), CvFit(full_grid=full_grid), folds, lambdas)

    with one_thread():
        ours(False)  # compiles
        own = best_time(lambda: ours(False))
        full = best_time(lambda: ours(True)) if task == family else own
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"X": X, "y": y, "lambdas": lambdas, "folds": folds}.items():
            values.astype(float).tofile(Path(folder, name))
        output = subprocess.run(
            [*peer, task, folder], env=ONE_THREAD, check=True, stdout=subprocess.PIPE
        ).stdout
    return own, full, float(output.split()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="with glmnet and plsVarSel")
    parser.add_argument("--skglm-python", default="python")
    parser.add_argument("--tasks", nargs="+", default=list(TASKS), choices=TASKS)
    parser.add_argument("--shapes", nargs="+", default=["160x640", "400x20000"])
    options = parser.parse_args()
    print("| Task | Data | Peer | survsieve | without early stop | peer | ratio |\n" + "|---" * 7 + "|")
    for task in options.tasks:
        peer = [options.rscript, HERE / "penalties_peer.R"]
        peer = [options.skglm_python, HERE / "penalties_peer.py"] if task == "mcp" else peer
        for shape in options.shapes[: 1 if task == "pls" else None]:  # rep_pls takes minutes on the larger
            own, full, other = compare(task, *map(int, shape.split("x")), peer)
            print(
                f"| {task} | {shape} | {TASKS[task]} | {own:.3g} | {full:.3g} | {other:.3g} | {other / own:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
