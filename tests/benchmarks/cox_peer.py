"""Time one Python peer on the inputs that cox.py wrote. It needs only NumPy and the peer."""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np


def best_time(task, budget=1.5):
    times = []
    while len(times) < 5 and sum(times) < budget:
        start = time.process_time()
        task()
        times.append(time.process_time() - start)
    return min(times)


def adelie_solver():
    import adelie

    def solve(X, times, event, lambdas):
        outcome = adelie.glm.cox(np.zeros(len(times)), times, event, tie_method="breslow")
        adelie.grpnet(
            np.asfortranarray(X),
            outcome,
            lmda_path=lambdas,
            intercept=False,
            early_exit=False,
            progress_bar=False,
        )

    return solve


def sksurv_solver():
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    def solve(X, times, event, lambdas):
        CoxnetSurvivalAnalysis(alphas=lambdas, l1_ratio=1.0).fit(X, Surv.from_arrays(event > 0, times))

    return solve


def main(peer, folder):
    """The peer is spared the scaling of columns and the scoring of held-out folds."""
    warnings.simplefilter("ignore")
    given = {file.name: np.fromfile(file) for file in Path(folder).iterdir()}
    times, event, lambdas = given["time"], given["event"], given["lambdas"]
    X = given["X"].reshape(len(times), -1)
    X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
    solve = adelie_solver() if peer == "adelie" else sksurv_solver()

    def on_subsets(members, grid):
        for rows in members:
            solve(X.T.compress(rows, axis=1).T, times[rows], event[rows], grid)

    tasks = (
        lambda: solve(X, times, event, lambdas[:50]),
        lambda: solve(X, times, event, lambdas),
        lambda: on_subsets(given["folds"] != np.arange(11)[:, None], lambdas),
        lambda: on_subsets(given["halves"].reshape(100, -1) > 0, given["half_lambdas"]),
    )
    seconds = [best_time(task) for task in tasks[:2]]
    seconds += [best_time(tasks[2]) if seconds[1] <= 10 else float("inf"), best_time(tasks[3])]
    print(json.dumps({peer: seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
