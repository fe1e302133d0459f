"""Ridge regression through the samples' inner products, which is cheap however many features there are."""

from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dposv

from survsieve.data import Bools, Floats
from survsieve.models.likelihoods.likelihood import linear_columns
from survsieve.models.solver.problem import Design, Problem
from survsieve.models.solver.working_set import Sample


def solve_shifted(gram: Floats, shift: float, right: Floats) -> Floats:
    """(gram + shift I)^-1 right. Overwrites `gram`."""
    gram.flat[:: len(gram) + 1] += shift
    _, solution, failed = dposv(gram.T, right, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the ridge system is singular")
    return solution


class PilotRidge:
    """A closed-form ridge estimate on any subset of the rows, with the adjusters and strata unpenalized.

    It is one Newton step from the model without features, at lambda 1, with the same curvature for every sample.
    For a Gaussian outcome that is exactly glmnet's ridge at lambda = sd(y). All subsets share the features' scale
    and inner products, which owe nothing to the outcome.
    """

    def __init__(self, design: Design) -> None:
        self.design, data = design, design.data
        self.scaled = (data.X - design.mean) * design.inverse_scale
        self.gram = self.scaled @ self.scaled.T if 2 * data.p > data.n else None
        self.free = linear_columns(data)

    def coef(self, member: Bools) -> Floats:
        """Per standard deviation of each feature."""
        design = self.design
        rows = design.order[member[design.order]]
        residual = Problem(design, Sample(rows, design.mean, design.inverse_scale), len(rows)).null_residual
        # Under the model without features, the variance of the residuals estimates the curvature.
        curvature = 1.0 if design.data.outcome.has_variance else max(float(residual.var()), 1e-12)
        shift, free = len(rows) / curvature, self.free[rows]
        right = np.column_stack([residual / curvature, free])
        solved: Floats
        if self.gram is None:
            scaled = self.scaled[rows]
            solved = (right - scaled @ solve_shifted(scaled.T @ scaled, shift, scaled.T @ right)) / shift
        else:
            solved = solve_shifted(self.gram.take(rows, axis=0).take(rows, axis=1), shift, right)
        products = free.T @ solved
        dual = np.zeros(design.data.n)
        dual[rows] = solved[:, 0] - solved[:, 1:] @ np.linalg.lstsq(products[:, 1:], products[:, 0])[0]
        return dual @ self.scaled


def rotate(design: Design, sample: Sample, n: int, weights: Floats) -> tuple[Design, Floats, Floats]:
    """The principal components of the sample's first n rows, standardized on those rows, for all the data.

    A ridge solution lies in their span. Also returns the two factors of the loadings: the scaled features and
    the rotation.
    """
    data, rows = design.data, sample.rows[:n]
    scaled = (data.X - sample.mean) * (sample.inverse_scale / np.sqrt(weights))
    gram = scaled @ scaled.T
    variances, directions = np.linalg.eigh(gram[np.ix_(rows, rows)])
    keep = variances > 1e-11 * variances[-1]
    keep[-1] = True
    rotation = np.zeros((data.n, keep.sum()))
    rotation[rows] = directions[:, keep] / np.sqrt(np.maximum(variances[keep], 1e-300))
    return Design(replace(data, X=gram @ rotation, features=None), standardize=False), scaled, rotation
