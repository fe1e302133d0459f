"""Gaussian model-X knockoffs and their coefficient-difference statistics."""

from dataclasses import dataclass, replace

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.data.adjustment import Adjustment
from survsieve.selection.choice import directions
from survsieve.selection.cv import fit as cross_validation
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.knockoff.rule import KnockoffStatistics
from survsieve.selection.knockoff.settings import KnockoffFit
from survsieve.selection.resampling import canonical_order


@dataclass(frozen=True)
class Sampler:
    """Equicorrelated knockoffs for a correlation matrix that is `floor` I plus a part of low rank."""

    directions: Floats  # orthonormal rows
    variances: Floats  # the eigenvalues along them
    floor: float  # every other eigenvalue
    gap: float  # 1 less the correlation of a feature with its knockoff

    def draw(self, Z: Floats, generator: np.random.Generator) -> Floats:
        """Along an eigenvector with s = gap / eigenvalue: mean (1 - s) z and variance gap (2 - s)."""
        shares, noise = self.gap / np.append(self.variances, self.floor), generator.standard_normal(Z.shape)
        kept, spread = 1 - shares, np.sqrt(self.gap * np.maximum(2 - shares, 0.0))
        along = Z @ self.directions.T * (kept[:-1] - kept[-1])
        along += noise @ self.directions.T * (spread[:-1] - spread[-1])
        return kept[-1] * Z + spread[-1] * noise + along @ self.directions


def estimate(Z: Floats) -> Sampler:
    """From standardized columns, with Schafer and Strimmer's shrinkage toward the identity."""
    n, p = Z.shape
    values, vectors = np.linalg.eigh((Z @ Z.T if n < p else Z.T @ Z) / n)
    present = values > 1e-10 * max(values[-1], 1.0)
    values, vectors = values[present], vectors[:, present]
    directions = vectors.T @ Z / np.sqrt(n * values)[:, None] if n < p else vectors.T
    squares = np.square(Z)
    signal = np.square(values).sum() - np.square(squares.mean(axis=0)).sum()
    fourth = (np.square(squares.sum(axis=1)).sum() - np.square(squares).sum()) / n
    shrinkage = min(max((fourth - signal) / (n - 1) / signal, 1e-3), 1.0) if signal > 1e-12 else 1.0
    variances = shrinkage + (1 - shrinkage) * values
    floor = variances[0] if len(values) == p else shrinkage
    return Sampler(directions, variances, floor, min(2 * floor, 1.0))


def fit(data: Dataset, settings: KnockoffFit, generator: np.random.Generator) -> KnockoffStatistics:
    """Knockoffs copy what adjusters and strata explain of a feature, and redraw the rest."""
    data = data.take(canonical_order(data))
    X = _standardized(data.X - data.X[0])[0]
    explained = X - Adjustment(data.adjust, data.strata).remove(X.copy())
    Z, scale = _standardized(X - explained, least=1e-8)
    sampler = estimate(Z)
    tuning = CvFit(**settings.model_dump(exclude={"draws"}))
    statistics, effects = np.empty((settings.draws, data.p)), np.zeros(data.p)
    for draw in range(settings.draws):
        knockoffs = _standardized(explained + scale * sampler.draw(Z, generator))[0]
        # The solver favours the first of two equal columns, so a coin decides which comes first.
        swap = generator.random(data.p) < 0.5
        both = np.hstack([np.where(swap, knockoffs, X), np.where(swap, X, knockoffs)])
        tuned = cross_validation.fit(replace(data, X=both, features=None), tuning, generator)
        assert tuned.coef is not None
        coef = np.zeros(2 * data.p)
        coef[tuned.features] = tuned.coef[:, tuned.deviance.argmin()]
        real, fake = np.where(swap, coef.reshape(2, -1)[::-1], coef.reshape(2, -1))
        statistics[draw] = np.abs(real) - np.abs(fake)
        effects += real
    features = np.flatnonzero(statistics.any(axis=0))
    return KnockoffStatistics(
        features=features.astype(np.int32),
        statistics=statistics[:, features],
        direction=directions(effects[features]),
        p=data.p,
    )


def _standardized(X: Floats, least: float = 0.0) -> tuple[Floats, Floats]:
    """The columns and their standard deviations; a constant column becomes 0."""
    centred = X - X.mean(axis=0)
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    centred /= np.where(scale > least, scale, np.inf)
    return centred, scale
