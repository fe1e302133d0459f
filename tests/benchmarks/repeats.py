"""How often crt lists a gene when there is no signal and patients were sampled twice.

uv run python tests/benchmarks/repeats.py [RUNS]

Each run has 60 patients and 200 genes. A patient's two samples correlate at the given level, gene by gene.
"""

import os
import sys
import tempfile

import numpy as np
import pandas as pd

import survsieve
from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.cohorts import Cohort
from survsieve.data import survival_array

PATIENTS, GENES = 60, 200
STATUS = {"column": "dead", "event": ["True"], "censored": ["False"]}


def run(rng, share, correlation, keys):
    """Stopped, listed or empty."""
    who = np.concatenate([np.arange(PATIENTS), np.arange(round(share * PATIENTS))])
    own, noise = rng.normal(size=(PATIENTS, GENES)), rng.normal(size=(len(who), GENES))
    values = 8 + np.sqrt(correlation) * own[who] + np.sqrt(1 - correlation) * noise
    death, last = rng.exponential(1000, (2, PATIENTS)) * [[1], [2]]
    table = pd.DataFrame(
        {"who": who, "days": np.minimum(death, last).round()[who], "dead": (death < last)[who]}
    )
    table = pd.concat([table, pd.DataFrame(values.round(3)).add_prefix("G")], axis=1)
    table.rename(index="S{}".format).to_csv("table.csv", index_label="sample")
    settings = Cohort(
        name="c", expression="table.csv", features={"first": "G0"}, time="days", status=STATUS, **keys
    )
    try:
        data = prepare_cohort(settings, settings.files)[0].data
    except survsieve.InputError as error:
        assert "one patient" in str(error), error
        return "stopped"
    chosen = survsieve.select(
        data.X, survival_array(data.event, data.y), method="crt", seed=int(rng.integers(1e9))
    )
    return "listed" if len(chosen.selected) else "empty"


if __name__ == "__main__":
    runs, rng = int(sys.argv[1]) if sys.argv[1:] else 100, np.random.default_rng(2027)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        scenarios = [(0, 0.8, {})] + [(share, r, {}) for share in (0.3, 1) for r in (0.8, 0.3, 0.15)]
        for share, correlation, keys in [
            *scenarios,
            (0.3, 0.8, {"patient": "who"}),
            (1, 0.8, {"patient": "who"}),
        ]:
            ends = pd.Series([run(rng, share, correlation, keys) for _ in range(runs)])
            listed = (ends == "listed").mean()
            error, how = np.sqrt(listed * (1 - listed) / runs), "declared" if keys else "undeclared"
            print(
                f"{share:.0%} twice, r = {correlation}, {how}: stopped {(ends == 'stopped').mean():.2f}, "
                f"a list in {listed:.2f} ± {error:.2f}",
                flush=True,
            )
