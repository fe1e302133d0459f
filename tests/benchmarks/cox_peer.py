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

    def solve(X, start, times, event, lambdas):
        outcome = adelie.glm.cox(start, times, event, tie_method="breslow")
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

    def solve(X, start, times, event, lambdas):
        CoxnetSurvivalAnalysis(alphas=lambdas, l1_ratio=1.0).fit(X, Surv.from_arrays(event > 0, times))

    return solve


def main(peer, folder):
    """The peer is spared the scaling of columns and the scoring of held-out folds."""
    warnings.simplefilter("ignore")
    given = {file.name: np.fromfile(file) for file in Path(folder).iterdir()}
    start, times, event, lambdas = given["start"], given["time"], given["event"], given["lambdas"]
    X = given["X"].reshape(len(times), -1)
    X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
    solve = adelie_solver() if peer == "adelie" else sksurv_solver()

    def on_subsets(members, grid):
        for rows in members:
            solve(X.T.compress(rows, axis=1).T, start[rows], times[rows], event[rows], grid)

    tasks = (
        lambda: solve(X, start, times, event, lambdas[:50]),
        lambda: solve(X, start, times, event, lambdas),
        lambda: on_subsets(given["folds"] != np.arange(11)[:, None], lambdas),
        lambda: on_subsets(given["halves"].reshape(100, -1) > 0, given["half_lambdas"]),
    )
    seconds = []
    for position, task in enumerate(tasks[: int(given["tasks"][0])]):
        unable = peer != "adelie" and (start > 1).any()  # scikit-survival has no delayed entry
        seconds.append(float("inf") if unable or (position == 2 and seconds[1] > 10) else best_time(task))
    print(json.dumps({peer: seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
