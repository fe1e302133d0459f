"""The rules of Xu et al. (2018) on one data set, against their R recipe: default cv.glmnet and 100 half-samples.

uv run python tests/benchmarks/recipe.py RSCRIPT [RSCRIPT ...]

The data sets are drawn from the grid of config/xu2018.yaml; R gets survsieve's half-sample lambdas. CPU seconds.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml
from cox import HERE, run_peer, write_inputs
from cox_peer import best_time

from shortcuts import run_methods
from survsieve.config.root import load_config
from survsieve.selection.registry import parse_method
from survsieve.simulation.generate import simulate

RULES = [
    parse_method(name) for name in ("cv", "cv_1se", "pcvl", "ebic", "ebic_g2", "ebic_refit", "stability")
]


def main(*rscripts, count=6):
    config = load_config(yaml.safe_load((HERE.parents[1] / "config/xu2018.yaml").read_text()))
    scenarios = [scenario for study in config.simulations for scenario in study.scenarios.values()]
    totals = np.zeros(2)
    for position in np.random.default_rng(0).choice(len(scenarios), count, replace=False):
        scenario = scenarios[position]
        data, _ = simulate(scenario, seed=5, replicate=1)
        own = best_time(lambda data=data: run_methods(data, RULES, 1))
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(data, Path(folder), 1)
            runs = [run_peer([rscript, HERE / "cox_peer.R", "recipe"], folder) for rscript in rscripts]
        peers = {name: round(sum(times), 2) for run in runs for name, times in run.items()}
        totals += own, min(peers.values())
        print(
            f"n {scenario.n}, rho {scenario.rho}: survsieve {own:.3f}, {peers}, {min(peers.values()) / own:.0f}x"
        )
    print(f"Mean: survsieve {totals[0] / count:.3f}, R {totals[1] / count:.2f}, {totals[1] / totals[0]:.0f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
