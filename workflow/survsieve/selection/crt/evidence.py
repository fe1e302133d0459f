"""Put all features' evidence on one scale, and count the null features expected at each level of it."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from survsieve.data import Floats, Ints
from survsieve.selection.crt.conditional_test import GIVEN_MODEL, Tests
from survsieve.selection.crt.saddlepoint import deviates
from survsieve.selection.crt.working_model import WorkingModel


class Evidence(NamedTuple):
    """A row per test. Its strength is the larger over two lines of (offset + slope u)^2 - charge.

    u is the normal score of t under the feature's own null law. On the scale of t itself, the long tails of a few
    rare features would account for even the strongest evidence of a common one.
    """

    strength: Floats  # NaN for a feature with no noise left
    z: Floats
    lines: Floats  # tests x lines x (offset, slope, charge)
    known: Floats  # the least and the largest u whose tails are tabulated
    screened: Floats  # the null chance of being tested

    def take(self, rows: Ints) -> "Evidence":
        return Evidence(*(values[rows] for values in self))


def weigh(model: WorkingModel, features: Ints, tests: Tests, screens: Floats) -> Evidence:
    """`screens` holds the |z| that each feature had to exceed to be tested."""
    shared = variance = model.covariates.inflation(features, tests.residual)
    for groups in model.groups:
        variance = np.maximum(variance, groups.variance_ratio(tests.noise, tests.residual))
    offset, slope, _ = tests.lines[:, GIVEN_MODEL].T
    points = np.array([tests.t, (-screens - offset) / slope, (screens - offset) / slope]) / np.sqrt(variance)
    u, low, high = deviates(tests.tables, points)
    # Past a table's end the evidence goes on growing, though its chance does not go on falling.
    u += points[0] - np.clip(points[0], tests.tables[:, 0, 0], tests.tables[:, 0, -1])
    lines = tests.lines.copy()
    offsets, slopes, charges = lines.T
    slopes *= np.sqrt(shared)
    strength = (np.square(offsets + slopes * u) - charges).max(axis=0)
    return Evidence(strength, tests.z, lines, tests.tables[:, 1, [0, -1]], _outside(low, high))


def reach(evidence: Evidence, levels: Floats) -> Floats:
    """The chance that each feature, if null, has this much evidence or more. The last axis is the features'."""
    offsets, slopes, charges = evidence.lines.T
    needed = np.sqrt(np.maximum(levels[..., None, :] + charges, 0.0))
    low, high = ((-needed - offsets) / slopes).max(axis=-2), ((needed - offsets) / slopes).min(axis=-2)
    return _outside(np.maximum(low, evidence.known[:, 0]), np.minimum(high, evidence.known[:, 1]))


def null_picks(evidence: Evidence, levels: Floats, largest_p: float) -> Floats:
    """The null features expected to be picked at each level."""
    chance = np.minimum(reach(evidence, levels[:, None]), largest_p)
    # Horvitz and Thompson: a screened feature also stands for those like it that were not tested.
    return np.minimum(chance / evidence.screened, 1.0).sum(axis=1)


def _outside(low: Floats, high: Floats) -> Floats:
    return np.minimum(ndtr(low) + ndtr(-high), 1.0)
