"""Error rates of the gene scan and of the interaction test, and how well shrunk effects replicate.

python tests/benchmarks/association_calibration.py {permuted,designs,interactions,shrinkage} [RUNS] [SEED]
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from development import NAMES, load

from survsieve.association.genes.interactions import interactions
from survsieve.association.genes.scan import gene_effects, scan
from survsieve.data import make_dataset, survival_array
from survsieve.seeds import stream


def rate(values):
    return f"{np.mean(values):.3f} ({np.std(values) / len(values) ** 0.5:.3f})"


def finds(data):
    return gene_effects(data)["q_value"].min() <= 0.1


def permuted(runs, seed):
    """The share of runs with any gene at q <= 0.1. The adjuster is real: the genes' first principal component.

    The outcome is permuted; `prognostic` adds an adjuster that moves with the outcome and predicts it.
    """
    cases = [(name, None) for name in (*NAMES, "metabric_mutations")] + [("metabric_mutations", 500)]
    for name, size in cases:
        study, generator, found = load(name), stream(seed, name, size), []
        whole = make_dataset(study.X, study.y)
        centred = whole.X - whole.X.mean(axis=0)
        component = np.linalg.eigh(centred @ centred.T)[1][:, -1]
        for _ in range(runs):
            rows, order = (generator.permutation(whole.n)[:size] for _ in range(2))
            outcome = whole.outcome.take(order)
            data = replace(whole.take(rows), outcome=outcome)
            prognostic = (
                outcome.event - np.argsort(np.argsort(outcome.y)) / data.n + generator.normal(size=data.n)
            )
            adjust, strata = (
                np.column_stack([component[rows], prognostic]),
                generator.integers(2, size=data.n),
            )
            found.append((finds(data), finds(replace(data, adjust=adjust, strata=strata))))
        yield {
            "data": name,
            "n": data.n,
            **dict(zip(("plain", "adjusted"), map(rate, np.transpose(found)), strict=True)),
        }


def features(generator, n, p=600):
    """Normal, rare and skewed in equal parts."""
    X = generator.normal(size=(n, p))
    X[:, p // 3 : 2 * p // 3] = X[:, p // 3 : 2 * p // 3] > generator.uniform(1, 2.7, p // 3)
    X[:, 2 * p // 3 :] = np.exp(1.5 * X[:, 2 * p // 3 :])
    return X


def followed(generator, risk):
    death, end = generator.exponential(size=(2, len(risk))) * [np.exp(-risk), np.ones(len(risk))]
    return survival_array(death < end, np.minimum(death, end))


def delayed_entry(generator, n):
    """A third of the genes predict the time of entry, and none the hazard. Those who die first are never seen."""
    X, driver = features(generator, 4 * n), generator.normal(size=4 * n)
    X[:, :200] += driver[:, None]
    y, entry = followed(generator, np.zeros(4 * n)), 0.3 * np.exp(0.7 * driver)
    seen = np.flatnonzero(y["time"] > entry)[:n]
    return make_dataset(X[seen], y[seen], entry=entry[seen])


def competing(generator, n):
    """A third of the genes predict only the competing event."""
    X, driver = features(generator, n), generator.normal(size=n)
    X[:, :200] += driver[:, None]
    y, other = followed(generator, np.zeros(n)), generator.exponential(size=n) * np.exp(-driver)
    first = other < y["time"]
    return make_dataset(X, survival_array(y["event"] & ~first, np.minimum(y["time"], other)), competing=first)


DESIGNS = {
    "delayed entry": delayed_entry,
    "competing events": competing,
    "few events": lambda g, n: make_dataset(features(g, n), followed(g, np.full(n, -2.5))),
    "binomial, 15% cases": lambda g, n: make_dataset(features(g, n), g.uniform(size=n) < 0.15, "binomial"),
    "gaussian": lambda g, n: make_dataset(features(g, n), g.normal(size=n), "gaussian"),
    "gaussian, skewed": lambda g, n: make_dataset(features(g, n), g.lognormal(size=n), "gaussian"),
}


def designs(runs, seed):
    for name, draw in DESIGNS.items():
        generator = stream(seed, name)
        yield {"design": name, "any gene": rate([finds(draw(generator, 300)) for _ in range(runs)])}


def interaction_rates(runs, seed, n=400):
    """A programme of 100 genes and one lone gene have strong main effects; `planted` genes interact."""
    for family in ("cox", "binomial", "gaussian"):
        for confounded, planted in ((False, 0), (True, 0), (False, 3)):
            generator, false_share, power = stream(seed, family, confounded, planted), [], []
            for _ in range(runs):
                X, programme = features(generator, n), generator.normal(size=n)
                X[:, 10:110] += programme[:, None]
                treated = generator.logistic(size=n) + confounded * programme > 0.4
                risk = programme + X[:, 9] - 0.5 * treated + X[:, :planted].sum(axis=1) * (treated - 0.5)
                y = {"cox": followed(generator, risk), "binomial": risk + generator.logistic(size=n) > 0}
                data = make_dataset(X, y.get(family, risk + generator.normal(size=n)), family)
                found = (interactions(data, treated)["q_value"] <= 0.1).to_numpy()
                false_share.append(found[planted:].sum() / max(found.sum(), 1))
                power.append(found[:planted].sum() / max(planted, 1))
            yield {
                "family": family,
                "confounded": confounded,
                "planted": planted,
                "fdr": rate(false_share),
                "power": rate(power),
            }


def shrinkage(runs, seed):
    """Choose 50 genes on two thirds of the patients; their mean z in the rest, and the effects of those chosen by P."""
    rows = []
    for name in NAMES:
        study, generator, splits = load(name), stream(seed, name), []
        data = make_dataset(study.X, study.y)
        for _ in range(runs):
            chosen = generator.permutation(data.n) < data.n * 2 / 3
            train, test = scan(data.take(chosen), seed).table, gene_effects(data.take(~chosen))
            tops = {rank: train[rank].abs().nlargest(50).index for rank in ("z", "shrunk_effect")}
            split = {
                f"z by {rank}": (np.sign(train[rank]) * test["z"])[top].mean() for rank, top in tops.items()
            }
            effects = {
                "effect": train["effect"],
                "shrunk": train["shrunk_effect"],
                "in the rest": test["effect"],
            }
            splits.append(
                split | {key: (np.sign(train["z"]) * own)[tops["z"]].mean() for key, own in effects.items()}
            )
        rows.append(pd.DataFrame(splits))
        yield {"data": name, **rows[-1].mean().round(2)}
    means = sum(rows) / len(rows)
    gains = (means["z by shrunk_effect"] - means["z by z"]) / means["z by z"].mean()
    yield {"data": f"mean; gain {rate(gains)}", **means.mean().round(2)}


if __name__ == "__main__":
    studies = {
        "permuted": permuted,
        "designs": designs,
        "interactions": interaction_rates,
        "shrinkage": shrinkage,
    }
    name, runs, seed = sys.argv[1:] + ["permuted", "200", "1"][len(sys.argv) - 1 :]
    print(pd.DataFrame(studies[name](int(runs), int(seed))).to_string(index=False))
