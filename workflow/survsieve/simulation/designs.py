"""Covariate designs. Each gives n x p values of mean 0 and variance 1."""

import math

import numpy as np

from survsieve.config.simulations import Scenario
from survsieve.data import Floats
from survsieve.jit import kernel


def _innovations(scenario: Scenario, generator: np.random.Generator) -> Floats:
    shape, df = (scenario.n, scenario.n_features), scenario.tail_df
    return (
        generator.standard_normal(shape)
        if df is None
        else generator.standard_t(df, shape) * math.sqrt(1 - 2 / df)
    )


@kernel
def _autoregress(values: Floats, rho: float, block_size: int) -> Floats:
    fresh = math.sqrt(1 - rho * rho)
    for row in values:
        for start in range(0, len(row), block_size):
            block = row[start : start + block_size]
            for j in range(1, len(block)):
                block[j] = rho * block[j - 1] + fresh * block[j]
    return values


def blocks(scenario: Scenario, generator: np.random.Generator) -> Floats:
    """Independent blocks, with correlation rho^|i-j| inside each."""
    return _autoregress(_innovations(scenario, generator), scenario.rho, scenario.block_size)


def chain(scenario: Scenario, generator: np.random.Generator) -> Floats:
    """Correlation rho^|i-j| throughout."""
    return _autoregress(_innovations(scenario, generator), scenario.rho, scenario.n_features)


def equicorrelated(scenario: Scenario, generator: np.random.Generator) -> Floats:
    """Correlation rho between every pair."""
    common = generator.standard_normal((scenario.n, 1))
    return math.sqrt(scenario.rho) * common + math.sqrt(1 - scenario.rho) * _innovations(scenario, generator)


def factors(scenario: Scenario, generator: np.random.Generator) -> Floats:
    """Latent factors with random loadings explain a share rho of each feature's variance."""
    return with_factors(scenario, generator)[0]


def with_factors(scenario: Scenario, generator: np.random.Generator) -> tuple[Floats, Floats]:
    """The factors design, and the factors behind it."""
    loadings = generator.standard_normal((scenario.factors, scenario.n_features))
    latent = generator.standard_normal((scenario.n, scenario.factors))
    common = math.sqrt(scenario.rho) * (latent @ (loadings / np.linalg.norm(loadings, axis=0)))
    return common + math.sqrt(1 - scenario.rho) * _innovations(scenario, generator), latent
