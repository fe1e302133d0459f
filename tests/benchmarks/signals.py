"""The global test, the signals and the gene sets on real expression matrices.

    python tests/benchmarks/signals.py PART [--runs N] [--seed S]

PART is null, planted, real, designs or cost. Rates come with their Monte Carlo errors.
"""

import argparse
import resource
import time
import tracemalloc
from dataclasses import replace

import development
import numpy as np
import pandas as pd

from survsieve.association.null import global_p_value
from survsieve.association.sets.association import associate_sets
from survsieve.association.sets.matching import match_sets
from survsieve.association.signals.find import find_signals
from survsieve.association.signals.out_of_sample import effects
from survsieve.data import make_dataset, survival_array
from survsieve.seeds import stream

LEVEL, EFFECT, PATIENTS = 0.1, 0.7, 300


def rate(flags):
    share = np.mean(flags)
    return f"{share:.3f} ({np.sqrt(share * (1 - share) / len(flags)):.3f})"


def show(rows, by):
    table = pd.DataFrame(rows)
    for keys in by:
        values = table.drop(columns=[key for own in by for key in own if key not in keys])
        print(values.groupby(keys, sort=False).agg(rate).to_string(), end="\n\n")
    print(table.select_dtypes(bool).agg(rate).to_string(), f"\n{len(table)} runs")


def scaled(values):
    return (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-12)


def follow_up(predictor, generator):
    """About half have the event."""
    event, end = generator.exponential(size=(2, len(predictor)))
    event /= np.exp(predictor)
    return survival_array(event < end, np.minimum(event, end))


def collection(X, generator):
    """Ten random sets, and ten that hold a gene's nearest neighbours."""
    Z, names = scaled(X), np.arange(X.shape[1]).astype(str)
    sizes = generator.integers(5, min(X.shape[1] // 3, 150), 20)
    sets = {f"random {k}": generator.choice(names, size, replace=False) for k, size in enumerate(sizes[:10])}
    for k, size in enumerate(sizes[10:]):
        sets[f"near {k}"] = names[np.argsort(-Z[:, generator.integers(len(names))] @ Z)[:size]]
    return match_sets(sets, names.tolist(), [""] * len(names))


def findings(data, sets, seed):
    """There is a signal exactly when the global test passes."""
    found = find_signals(data, LEVEL, seed, estimate=False)
    return {"signal": len(found) > 0, "gene set": bool(associate_sets(data, sets)["q_value"].min() <= LEVEL)}


def null(runs, seed):
    """Permuted outcomes; then outcomes drawn from two adjusters that follow the genes, and from strata."""
    rows = []
    for name in (*development.NAMES, "metabric_mutations"):
        study, generator = development.load(name), stream(seed, name)
        X = study.X.to_numpy()[generator.permutation(len(study.X))[:500]]
        data, sets = make_dataset(X, study.y[: len(X)]), collection(X, generator)
        Z = scaled(X)
        leading = scaled(np.linalg.eigh(Z @ Z.T)[1][:, -2:])
        for run in range(runs):
            permuted = replace(data, outcome=data.outcome.take(generator.permutation(data.n)))
            rows.append({"data": name, "adjusters": "none", **findings(permuted, sets, run)})
            adjust = scaled(leading + generator.normal(size=leading.shape))
            site = generator.integers(2, size=data.n)
            y = follow_up(adjust @ [0.5, 0.7] + site - 0.5, generator)
            rows.append(
                {
                    "data": name,
                    "adjusters": "two",
                    **findings(make_dataset(X, y, "cox", adjust, site), sets, run),
                }
            )
    show(rows, [["data", "adjusters"], ["adjusters"]])


def plant(X, kind, count, generator):
    """A matrix, and the scores that drive the outcome."""
    Z, centres = scaled(X), generator.choice(X.shape[1], count, replace=False)
    if kind == "gene":
        return X, Z[:, centres]
    if kind == "neighbours":  # the mean of a gene's 30 nearest
        nearest = [np.argsort(-Z[:, centre] @ Z)[:30] for centre in centres]
        return X, scaled(np.column_stack([Z[:, genes].mean(axis=1) for genes in nearest]))
    hidden = generator.normal(
        size=(len(X), count)
    )  # each seen only through 40 genes, at correlations near 0.6
    for factor, genes in zip(hidden.T, generator.choice(X.shape[1], (count, 40), replace=False), strict=True):
        Z[:, genes] += np.outer(factor, generator.uniform(0.5, 1.1, 40))
    return Z, hidden


def planted(runs, seed):
    rows, lone = [], []
    for name in development.NAMES:
        whole, generator = development.load(name).X.to_numpy(), stream(seed, name, "planted")
        for kind in ("gene", "neighbours", "hidden"):
            for count in (1, 2, 3):
                for run in range(runs):
                    X, truth = plant(
                        whole[generator.permutation(len(whole))[:PATIENTS]], kind, count, generator
                    )
                    data = make_dataset(X, follow_up(EFFECT * truth.sum(axis=1), generator))
                    found = find_signals(data, LEVEL, run, estimate=False)
                    rows.append(
                        {"data": name, "kind": kind, "planted": count, "too many": len(found) > count}
                    )
                    rows[-1]["too few"] = len(found) < count
                    if count == 1 and data.n == PATIENTS:
                        alike = scaled(found.scores(X)).T @ truth / data.n
                        lone.append({"kind": kind, "found, r > 0.7": bool((alike > 0.7).any())})
    show(rows, [["kind", "planted"], ["data"]])
    show(lone, [["kind"]])


def real(runs, seed):
    rows = []
    for name in development.NAMES:
        study, generator = development.load(name), stream(seed, name, "thirds")
        data = make_dataset(study.X, study.y)
        found = find_signals(data, LEVEL, seed, estimate=False)
        print(name, found, [len(signal.members) for signal in found.signals])
        for run in range(runs):
            train = generator.permutation(data.n) < 2 * data.n / 3
            scores = find_signals(data.take(train), LEVEL, run, estimate=False).scores(data.X[~train])
            joint = effects(data.take(~train), scores)["effect"]
            for rank, effect in enumerate(joint, 1):
                alone = effects(data.take(~train), scores[:, rank - 1 : rank])["effect"][0]
                rows.append({"data": name, "rank": min(rank, 4), "sign kept": effect > 0, "alone": alone > 0})
    show(rows, [["data"], ["rank"]])


def design(name, X, driver, generator):
    """`driver` is the leading component. It predicts something other than the event."""
    n = len(X)
    event, end = generator.exponential(size=(2, n))
    if name == "delayed entry":  # the hazard falls with time, so that ignoring entry would pick the driver
        entry = np.exp(driver + generator.normal(0, 0.5, n) - 1)
        event, end = (np.sqrt(entry) + event / 2) ** 2, entry + 2 * end
        return make_dataset(X, survival_array(event < end, np.minimum(event, end)), entry=entry)
    if name == "competing events":
        other = generator.exponential(size=n) / np.exp(EFFECT * driver)
        first = np.min([event, other, 2 * end], axis=0)
        return make_dataset(X, survival_array(event == first, first), competing=other == first)
    study = generator.integers(3, size=n)
    X = X * np.array([1, 3, 0.5])[study, None] + 2 * generator.normal(size=(3, X.shape[1]))[study]
    return make_dataset(X, follow_up(study - 1.0, generator), strata=study)


def designs(runs, seed):
    rows = []
    for name in ("chop", "kirc_rppa", "metabric"):
        generator = stream(seed, name, "designs")
        X = scaled(development.load(name).X.to_numpy()[:400])
        driver, sets = scaled(np.linalg.eigh(X @ X.T)[1][:, -1]), collection(X, generator)
        X[:, 0] = driver
        for kind in ("delayed entry", "competing events", "unlike strata"):
            for run in range(runs):
                data = design(kind, X, driver, generator)
                rows.append({"design": kind, "data": name, **findings(data, sets, run)})
    show(rows, [["design", "data"], ["design"]])


def cost(runs, seed):
    """Three programmes of 50 genes, two adjusters and two strata. The peak counts the matrix."""
    for n, p in ((100, 200), (412, 54_675), (5_000, 3_000), (50_000, 3_000))[: runs + 1]:
        generator = stream(seed, n, p)
        X, hidden, adjust = (generator.normal(size=(n, width)) for width in (p, 3, 2))
        X[:, :150] += np.repeat(hidden, 50, axis=1)
        y = follow_up(hidden.sum(axis=1) / 2 + adjust[:, 0], generator)
        data = make_dataset(X, y, "cox", adjust, generator.integers(2, size=n))
        start = time.process_time()
        global_p_value(data, seed)
        middle = time.process_time()
        tracemalloc.start()
        found = find_signals(data, LEVEL, seed)
        peak = 1 + tracemalloc.get_traced_memory()[1] / X.nbytes
        tracemalloc.stop()
        if n > 100:  # the first loads the kernels
            print(
                f"{n} x {p}: global test {middle - start:.2f} s; {len(found)} signals "
                f"{time.process_time() - middle:.2f} s, {peak:.2f} times the matrix; process peak "
                f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
            )


if __name__ == "__main__":
    parts = {
        part.__name__: (part, runs)
        for part, runs in ((null, 100), (planted, 8), (real, 20), (designs, 150), (cost, 3))
    }
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=parts)
    parser.add_argument("--runs", type=int, help="per cell; for cost, how many of the three sizes")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    part, runs = parts[arguments.part]
    part(arguments.runs or runs, arguments.seed)
