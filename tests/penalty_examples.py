"""The frozen data of reference/penalties.R, and the objective written out literally."""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit

from survsieve.data import survival_array

FROZEN = json.loads((Path(__file__).parent / "reference" / "penalties.json").read_text())
FAMILIES = ("gaussian", "binomial", "cox")


def example(shape, family):
    data = FROZEN[shape]
    y = (
        survival_array(np.array(data["event"]) > 0, data["time"])
        if family == "cox"
        else np.array(data[family])
    )
    return np.array(data["X"]), y


def planted(family, n=80, p=60, seed=0):
    """Features 0 and 1 matter, with opposite signs."""
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n, p))
    signal = 2 * X[:, 0] - 2 * X[:, 1]
    if family == "cox":
        return X, survival_array(generator.random(n) < 0.8, generator.exponential(np.exp(-signal)))
    y = signal + generator.standard_normal(n)
    return X, y if family == "gaussian" else (y > 0).astype(int)


def loss_and_residual(family, y, predictor):
    """The mean loss, and minus the summed loss's gradient in the predictor."""
    if family == "gaussian":
        return np.mean((y - predictor) ** 2) / 2, y - predictor
    if family == "binomial":
        return np.mean(np.logaddexp(0, predictor) - y * predictor), y - expit(predictor)
    at_risk = (y["time"] >= y["time"][y["event"], None]) * np.exp(predictor)
    totals = at_risk.sum(axis=1)
    return (np.log(totals) - predictor[y["event"]]).sum() / len(y), y["event"] - (1 / totals) @ at_risk


def cost_and_slope(penalty, size, level, gamma):
    """Fan and Li's SCAD or Zhang's MCP at |coefficient| = size."""
    if penalty == "mcp":
        cost = np.where(size <= gamma * level, level * size - size**2 / (2 * gamma), gamma * level**2 / 2)
        return cost, np.maximum(level - size / gamma, 0)
    middle = (2 * gamma * level * size - size**2 - level**2) / (2 * (gamma - 1))
    cost = np.select(
        [size <= level, size <= gamma * level], [level * size, middle], level**2 * (gamma + 1) / 2
    )
    return cost, np.clip((gamma * level - size) / (gamma - 1), 0, level)


def stationarity_miss(X, residual, coef, slope):
    """The largest miss of a first-order condition, for penalties of these slopes on standardized columns."""
    gradient = residual @ ((X - X.mean(axis=0)) / X.std(axis=0)) / len(X)
    return np.where(coef == 0, np.abs(gradient) - slope, np.abs(gradient - np.sign(coef) * slope)).max()
