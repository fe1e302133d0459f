"""Nested concordance of every registered method on permuted outcomes, where it must be 0.5.

python tests/benchmarks/null_validation.py --permutations 40
"""

import argparse

import numpy as np
import pandas as pd

from survsieve.cohort import gse10846
from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.data import make_dataset, survival_array
from survsieve.progress import progress
from survsieve.selection.registry import METHODS, parse_method
from survsieve.validation.assess import Assessor
from survsieve.validation.evidence import lists_of
from survsieve.validation.reruns import fit_reruns, noise_data
from survsieve.validation.splits import internal_splits

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--permutations", type=int, default=40)
parser.add_argument("--samples", type=int, default=150)
parser.add_argument("--features", type=int, default=100)
parser.add_argument("--folds", type=int, default=5)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--methods", nargs="+", default=list(METHODS))
options = parser.parse_args()

expression, clinical = gse10846.load()
generator = np.random.default_rng(options.seed)
rows = generator.choice(len(clinical), options.samples, replace=False)
X = expression.to_numpy()[rows][:, generator.choice(expression.shape[1], options.features, replace=False)]
clinical = clinical.iloc[rows]
died = (clinical["status"] == "dead").to_numpy()
outcomes = {"cox": survival_array(died, clinical["years"].to_numpy()), "binomial": died}
rerun, results = Rerun(kind="nested", count=options.folds), []
methods = [parse_method(name) for name in options.methods]

for draw in progress(range(options.permutations), "permutations"):
    for family, y in outcomes.items():
        # A method that is not defined for survival is scored by the AUC for death.
        own = [m for m in methods if family == ("cox" if "cox" in m.families else "binomial")]
        data = noise_data(make_dataset(X, y, family, strata=clinical["arm"]), options.seed, draw)
        cohort, seed = PreparedCohort(data, clinical.index.to_numpy(str), np.full(data.p, ""), {}, []), draw
        assessor, fits = Assessor(internal_splits(cohort, rerun, seed, ()), None, seed), {}
        for method in own:
            if method.fit.id not in fits:
                fits[method.fit.id] = fit_reruns(cohort, rerun, [method.fit], seed, range(rerun.count))[0]
            lists = lists_of(fits[method.fit.id], method)
            row = assessor.interval("c", assessor.headline(assessor.predictions(lists, "adjusters")))
            results.append(row | {"method": method.name, "genes": np.mean(list(map(len, lists)))})

table = pd.DataFrame(results).eval("covered = c_low <= 0.5 <= c_high").eval("variance = c_se ** 2")
summary = table.groupby("method", sort=False).agg(
    genes=("genes", "mean"),
    mean_c=("c", "mean"),
    its_se=("c", "sem"),
    spread=("c", "std"),
    stated_se=("variance", lambda variances: variances.mean() ** 0.5),
    coverage=("covered", "mean"),
)
print(summary.round(3).to_string())
