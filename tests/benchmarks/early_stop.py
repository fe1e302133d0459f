"""How often stopping early gives the full grid's choice: uv run python tests/benchmarks/early_stop.py [SEED]"""

import sys
from collections import Counter

import numpy as np

from shortcuts import run_methods
from survsieve.cohort import gse10846
from survsieve.config.simulations import Scenario
from survsieve.selection.registry import parse_method
from survsieve.simulation.generate import simulate

RULES = ("cv", "cv_1se", "pcvl", "ebic", "ebic_g2", "ebic_refit")


def varied_scenario(generator, family):
    keys = {
        "n": generator.choice([60, 100, 140, 200]),
        "p": generator.choice([100, 400, 1000]),
        "spacing": None,
    }
    keys |= {
        "q": generator.choice([0, 3, 6, 10, 25]),
        "effect": generator.choice([0.3, 0.6, 1, 2]),
        "family": family,
    }
    design = generator.choice(["blocks", "equicorrelated", "factors", "cohort"])
    keys |= (
        {"cohort": "real"}
        if design == "cohort"
        else {"design": design, "rho": generator.choice([0, 0.5, 0.8])}
    )
    if family == "cox":
        keys |= {
            "censored": generator.choice([0.1, 0.4, 0.7]),
            "distinct_times": generator.choice([None, None, 6]),
        }
    return Scenario(**keys)


def main(seed=1, family="cox", count=300):
    generator, real = np.random.default_rng(int(seed)), gse10846.load()[0].to_numpy()
    early = [parse_method(rule) for rule in RULES]
    full = [parse_method({"name": f"{rule}.full", "method": rule, "full_grid": True}) for rule in RULES]
    agreed = Counter()
    for replicate in range(int(count)):
        scenario = varied_scenario(generator, family)
        data, _ = simulate(scenario, int(seed), replicate, real if scenario.cohort else None)
        chosen = run_methods(data, early + full, replicate)
        agreed.update(r for r in RULES if set(chosen[r].selected) == set(chosen[f"{r}.full"].selected))
    print(f"Equal choices in {count} data sets:", dict(agreed))


if __name__ == "__main__":
    main(*sys.argv[1:])
