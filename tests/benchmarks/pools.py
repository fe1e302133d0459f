"""Error rates in pools whose studies differ in scale, baseline hazard, censoring and genes.

python tests/benchmarks/pools.py [RUNS] [SEED]
"""

import sys

import numpy as np
import pandas as pd

import survsieve
from survsieve.association.genes.studies import scan_pool
from survsieve.association.signals.find import find_signals
from survsieve.cohort.pool.combine import pool_cohorts
from survsieve.cohort.pool.member import Member
from survsieve.cohort.store import PreparedCohort
from survsieve.config.root import load_config
from survsieve.data import make_dataset, survival_array
from survsieve.seeds import stream

LEVEL, GENES, BLOCK, PLANTED, MARKERS = 0.1, 300, 5, 8, 50
STUDIES = {
    "a": (60, 6.0, 0.3),
    "b": (120, 1.0, 0.5),
    "c": (220, 0.3, 0.7),
}  # size, baseline hazard, correlation
NAMES = np.array([f"G{j}" for j in range(GENES)])
KEYS = {"expression": "x", "time": "years", "status": {"column": "s", "event": 1, "censored": 0}}
CONFIG = {"cohorts": [{"name": "all", "pool": [*STUDIES]}, *({"name": name, **KEYS} for name in STUDIES)]}


def member(settings, effect, generator):
    """The first gene of the first blocks has the effect. The last genes follow the study's hazard, and nothing else.

    Each study lacks a twentieth of the genes, but none that has the effect; a tenth are mutations.
    """
    n, hazard, correlation = STUDIES[settings.name]
    shared = np.repeat(generator.normal(size=(n, GENES // BLOCK)), BLOCK, axis=1)
    X = correlation**0.5 * shared + (1 - correlation) ** 0.5 * generator.normal(size=(n, GENES))
    causal = BLOCK * np.arange(PLANTED)
    death = generator.exponential(size=n) / (hazard * np.exp(effect * X[:, causal].sum(axis=1)))
    end = generator.uniform(0, 4, n)
    X[:, -MARKERS:-30] += 2 * np.log(hazard)
    mutations = X[:, -30:] > 1 - 0.4 * np.log(hazard)
    X = X * generator.lognormal(0, 0.7, GENES) + generator.normal(8, 2, GENES)
    X[:, -30:] = mutations
    has = (generator.random(GENES) > 0.05) & (np.ptp(X, axis=0) > 0)
    has[causal] = True
    data = make_dataset(
        pd.DataFrame(X[:, has], columns=NAMES[has]), survival_array(death < end, np.minimum(death, end))
    )
    ids = np.array([f"{settings.name}{i}" for i in range(n)])
    cohort = PreparedCohort(
        data, ids, np.full(data.p, ""), {"id": ids.tolist()}, [], {"scale": "log"}, "years"
    )
    samples = pd.DataFrame({"sample": ids, "patient": ids, "included": True, "reason": ""})
    features = pd.DataFrame({"input": NAMES[has], "symbol": "", "included": True, "reason": "", "mean": 1})
    return Member(settings, cohort, samples, features)


def one_run(effect, generator):
    settings, *members = load_config(CONFIG).cohorts
    pool, seed = (
        pool_cohorts(settings, [member(own, effect, generator) for own in members]),
        int(generator.integers(2**31)),
    )
    data, planted = pool.cohort.data, PLANTED * bool(effect)
    scan = scan_pool(pool.cohort, pool.partial, seed)
    scanned = scan.table.loc[scan.table["q_value"] <= LEVEL, "feature"].str[1:].to_numpy(int)
    selection = survsieve.select(
        data.X, survival_array(data.event, data.y), method="crt", strata=data.strata, seed=seed
    )
    picked = np.array([int(name[1:]) for name in data.feature_names[selection.selected]], int)
    true = (picked % BLOCK == 0) & (picked < BLOCK * planted)
    markers = scan.table["feature"].isin(NAMES[-MARKERS:])
    return {
        "scan FDR": np.sum(scanned >= BLOCK * planted) / max(len(scanned), 1),
        "crt FDR": np.sum(~true) / max(len(picked), 1),
        "crt power": true.sum() / PLANTED,
        "any signal": scan.p_value <= LEVEL,
        "more signals than planted": len(find_signals(data, LEVEL, seed, estimate=False)) > planted,
        "study markers with P < 0.05": np.mean(scan.table.loc[markers, "p_value"] < 0.05),
        "study markers that crt picks": np.sum(picked >= GENES - MARKERS) / MARKERS,
    }


def main(runs=100, seed=1):
    for effect in (0.0, 0.35):
        table = pd.DataFrame([one_run(effect, stream(seed, "pools", effect, run)) for run in range(runs)])
        print(f"effect {effect}", table.astype(float).agg(["mean", "sem"]).T.round(4), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
