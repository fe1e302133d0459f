"""One simulated data set, from its scenario and replicate number."""

from typing import Any

import numpy as np

from survsieve.config.simulations import DESIGNS, Scenario
from survsieve.data import Dataset, Floats, Ints, make_dataset
from survsieve.data.outcomes.families import FAMILIES
from survsieve.errors import InputError
from survsieve.lookup import resolve
from survsieve.seeds import stream
from survsieve.simulation.designs import with_factors
from survsieve.simulation.follow_up import follow_up

BATCH_SHARE = 0.3  # of the features that a batch shifts, each by a standard normal amount
CARRIERS = 0.005, 0.05  # a rare feature's share of carriers is log-uniform between these


def identity(scenario: Scenario) -> dict[str, object]:
    """What seeds a scenario. Defaults are left out, so that a new key does not change old results."""
    values = scenario.model_dump(
        mode="json", exclude_defaults=True, exclude={"p_per_n", "ties", "batch_known"}
    )
    return values if scenario.cohort else values | {"p": scenario.n_features}


def simulate(
    scenario: Scenario, seed: int, replicate: int, real: Floats | None = None
) -> tuple[Dataset, Ints]:
    """The data and the positions of the true features. `real` is the matrix of the scenario's cohort."""
    generator = stream(seed, "data", identity(scenario), replicate)
    predictor, known = np.zeros(scenario.n), {}
    if real is not None:
        X = _draw(real, scenario, generator)
    elif scenario.factor_effect:
        X, latent = with_factors(scenario, generator)
        predictor += scenario.factor_effect * latent[:, 0]
    else:
        X = resolve(DESIGNS[scenario.design])(scenario, generator)
    effects, p = np.array(scenario.effects), X.shape[1]
    if (len(effects) - 1) * (scenario.spacing or 1) >= p:
        raise InputError(f"the true features do not fit in the cohort's {p} features")
    if scenario.spacing:
        positions: Ints = scenario.spacing * np.arange(len(effects))
    elif scenario.neighbour:
        positions = _with_neighbours(X, len(effects), scenario.neighbour, generator)
    else:
        positions = generator.choice(p, len(effects), replace=False)
    if scenario.batch:
        batch = generator.permutation(scenario.n) % 2 - 0.5
        X += np.outer(batch, generator.standard_normal(p) * (generator.random(p) < BATCH_SHARE))
        predictor += scenario.batch * batch
        known = {} if scenario.batch_known == "hidden" else {scenario.batch_known: batch}
    if scenario.rare:
        _make_rare(X, scenario.rare, generator)
    predictor += (X[:, positions] * effects).sum(axis=1)
    kind, truth = FAMILIES[scenario.family], positions[effects != 0]
    noise = float(kind.has_variance) if scenario.noise is None else scenario.noise
    predictor += noise * generator.standard_normal(scenario.n)
    y = kind.draw(predictor, generator)
    timing: dict[str, Any] = {}
    if kind.timed:
        last_nulls = X[:, np.setdiff1d(np.arange(p), truth)[::-1][:4]]
        y, timing = follow_up(y, predictor, last_nulls, scenario, generator)
    data = make_dataset(
        X, y, scenario.family, known.get("adjust"), known.get("strata"), scenario.ties, **timing
    )
    return data, truth


def _make_rare(X: Floats, share: float, generator: np.random.Generator) -> None:
    """The samples with a feature's highest values become its carriers, so that correlated features share some."""
    n, p = X.shape
    features = generator.choice(p, round(share * p), replace=False)
    fewest, most = np.log(CARRIERS)
    counts = np.ceil(n * np.exp(generator.uniform(fewest, most, len(features)))).astype(int)
    for feature, count in zip(features, counts, strict=True):
        carriers = np.argpartition(X[:, feature], -count)[-count:]
        X[:, feature] = 0.0
        X[carriers, feature] = 1.0


def _draw(real: Floats, scenario: Scenario, generator: np.random.Generator) -> Floats:
    """Random samples (and features, if p is given) of a real matrix, standardized."""
    for what, wanted, present in zip(
        ("samples", "features"), (scenario.n, scenario.p or 0), real.shape, strict=True
    ):
        if wanted > present:
            raise InputError(
                f"cohort {scenario.cohort} has {present} {what}, fewer than the {wanted} asked for"
            )
    X = real[generator.choice(len(real), scenario.n, replace=False)]
    if scenario.p:
        X = X[:, np.sort(generator.choice(X.shape[1], scenario.p, replace=False))]
    X -= X.mean(axis=0)
    return X / np.maximum(np.sqrt(np.einsum("ij,ij->j", X, X) / len(X)), 1e-12)


def _with_neighbours(X: Floats, count: int, least: float, generator: np.random.Generator) -> Ints:
    """Random standardized features that each have a near copy, and are not near copies of one another."""
    chosen: list[int] = []
    for batch in np.array_split(generator.permutation(X.shape[1]), -(-X.shape[1] // 32)):
        for feature, close in zip(batch, np.abs(X[:, batch].T @ X) >= least * len(X), strict=True):
            if close.sum() > 1 and not close[chosen].any():
                chosen.append(feature)
        if len(chosen) >= count:
            return np.array(chosen[:count], np.int64)
    raise InputError(f"only {len(chosen)} features have a neighbour correlated {least} or more, not {count}")
