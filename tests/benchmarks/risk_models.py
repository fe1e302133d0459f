"""Both risk models against their peers, on the same five folds of the nine development data sets.

python tests/benchmarks/risk_models.py peers --cache FOLDER   # the peers take minutes, once
python tests/benchmarks/risk_models.py slopes | clinical | permuted | speed | size
"""

import argparse
import subprocess
import tempfile
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
from development import DATA, NAMES, load
from risk_peers import folds_of, peer_scores

from survsieve.data import make_dataset, survival_array
from survsieve.data.outcomes.estimates import concordance
from survsieve.prediction.estimator import RiskModel
from survsieve.prediction.fit import Trainer, describe_strata
from survsieve.validation.calibration import calibration_slope

SIZES = {"full": None, "panel": 20}


def held_out(data, folds, sizes=SIZES):
    scores = pd.DataFrame(np.nan, range(data.n), list(sizes))
    for test in (folds == fold for fold in np.unique(folds)):
        trainer = Trainer(data.take(~test), describe_strata({"stratum": data.strata}, data.strata), 1)
        for name, size in sizes.items():
            model = trainer.model(size)
            values = data.X[test][:, list(model.features.positions)]
            scores.loc[test, name] = model.predict(values, data.adjust[test], np.full(test.sum(), -1)).score
    return scores


def harrell(data, scores, folds):
    return scores.apply(
        lambda own: concordance(data.y, data.event, own.to_numpy(), 5 * data.strata + folds).value
    )


def each_study():
    for name in NAMES:
        X, y, _ = load(name)
        yield name, make_dataset(X, y), y


def peers(cache):
    rows = {}
    for name, data, y in each_study():
        scores = held_out(data, folds_of(y)).join(peer_scores(name, data.X, y, cache))
        rows[name] = harrell(data, scores, folds_of(y))
    table = pd.DataFrame(rows).T
    return pd.concat([table, table.mean().to_frame("mean").T])


def slopes(_):
    rows = {}
    for name, data, y in each_study():
        within_folds = replace(data, strata=folds_of(y))
        rows[name] = held_out(data, folds_of(y)).apply(
            lambda own, d=within_folds: calibration_slope(d, own.to_numpy())[0]
        )
    table = pd.DataFrame(rows).T
    return pd.concat([table, table.median().to_frame("median").T])


def clinical_studies():
    for name, columns in {
        "metabric": [
            "age_at_diagnosis",
            "tumor_size",
            "lymph_nodes_examined_positive",
            "neoplasm_histologic_grade",
        ],
        "kirc_rppa": ["AGE", "AJCC_PATHOLOGIC_TUMOR_STAGE"],
        "kirc_mirna": ["age_at_initial_pathologic_diagnosis", "pathologic_stage"],
    }.items():
        X, y, table = load(name)
        yield name, X, y, table[columns], np.zeros(len(y))
    table = pd.read_csv(DATA / "gse10846/clinical.tsv", sep="\t", index_col=0)
    X = pd.read_csv(DATA / "gse10846/expression.tsv.gz", sep="\t", index_col=0).T.loc[table.index]
    y = survival_array(table["Follow up status"] == "DEAD", table["Follow up years"])
    yield (
        "gse10846",
        X,
        y,
        table[["Age", "Stage", "ECOG performance status", "LDH ratio"]],
        table["Chemotherapy"],
    )


def clinical(_):
    rows = {}
    for name, X, y, table, strata in clinical_studies():
        known = table.notna().all(axis=1).to_numpy()
        data = make_dataset(X[known], y[known], adjust=table[known], strata=strata[known])
        draws = [folds_of(y[known], seed) for seed in (1, 2, 3)]
        runs = [harrell(data, held_out(data, folds, {"clinical": 0} | SIZES), folds) for folds in draws]
        rows[name] = pd.DataFrame(runs).mean()
    return pd.DataFrame(rows).T


def permuted(_):
    rows, generator = [], np.random.default_rng(2)
    for _, data, y in each_study():
        for order in (generator.permutation(data.n) for _ in range(4)):
            noise, folds = replace(data, outcome=data.outcome.take(order)), folds_of(y[order])
            rows.append(harrell(noise, held_out(noise, folds), folds))
    return pd.DataFrame(rows).agg(["mean", "sem", "count"])


def simulated(n, p):
    generator = np.random.default_rng(1)
    X = generator.standard_normal((n, p))
    X[:, : p // 10] += generator.standard_normal((n, 1))
    death, censoring = generator.exponential(np.exp(-X[:, :5].mean(axis=1))), generator.exponential(1, n)
    return X, survival_array(death <= censoring, np.minimum(death, censoring))


def seconds(X, y, size=None):
    start = time.process_time()
    RiskModel(size).fit(X, y)
    return time.process_time() - start


GLMNET = """suppressMessages(library(glmnet)); y <- read.csv("y.csv")
x <- matrix(readBin("x.bin", "double", 1e8), nrow(y), byrow = TRUE)
cat(system.time(cv.glmnet(x, survival::Surv(pmax(y$time, 1e-6), y$event), family = "cox", alpha = 0))[["user.self"]])"""


def speed(_):
    rows, chop = {}, load("chop")
    for X, y in ((chop.X.to_numpy(), chop.y), simulated(500, 20_000)):
        with tempfile.TemporaryDirectory() as folder:
            X.tofile(f"{folder}/x.bin")
            pd.DataFrame(y).astype(float).to_csv(f"{folder}/y.csv")
            peer = float(subprocess.check_output(["Rscript", "-e", GLMNET], cwd=folder))
        own = np.median([seconds(X, y) for _ in range(5)])
        rows[str(X.shape)] = {"full": own, "panel": seconds(X, y, 20), "cv.glmnet": peer, "ratio": peer / own}
    return pd.DataFrame(rows).T


def size(_):
    rows = {}
    seconds(*simulated(100, 50))
    for shape in ((5_000, 3_000), (50_000, 3_000), (500, 450_000)):
        X, y = simulated(*shape)
        tracemalloc.start()
        rows[str(shape)] = {
            "seconds": seconds(X, y, 20),
            "peak / matrix": 1 + tracemalloc.get_traced_memory()[1] / X.nbytes,
        }
        tracemalloc.stop()
        del X
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, slopes, clinical, permuted, speed, size)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--cache", default="results/risk_peers")
    arguments = parser.parse_args()
    for part in arguments.parts:
        print(parts[part](arguments.cache).round(3).to_string(), end="\n\n", flush=True)
