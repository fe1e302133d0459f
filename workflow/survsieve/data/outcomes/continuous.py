"""A continuous response."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from survsieve.data.arrays import Floats, Ints, finite_matrix
from survsieve.data.outcomes.estimates import Estimate, explained
from survsieve.data.outcomes.outcome import Z95, Labels, Outcome, vector
from survsieve.errors import InputError


@dataclass(frozen=True)
class Continuous(Outcome):
    family, has_variance = "gaussian", True
    labels = Labels(
        "linear regression", "response", ratio="", events="", information="samples", predicted="response",
        headline="r2", headline_name="R²", chance=0.0, least=-math.inf, error="rmse",
        measures="out-of-sample R², the root mean squared error and calibration",
    )  # fmt: skip

    @classmethod
    def of(cls, y: Any, ties: str, **options: Any) -> Self:
        if hasattr(getattr(y, "dtype", None), "categories"):
            raise InputError("y holds categories, and the gaussian family needs amounts")
        response = finite_matrix(vector(y, cls.family)[:, None], "y")[:, 0]
        if np.ptp(response) == 0:
            raise InputError("y is constant")
        return cls(response, np.ones(len(response), dtype=bool))

    @staticmethod
    def draw(predictor: Floats, generator: np.random.Generator) -> Floats:
        return predictor

    def intercept(self, score: Floats) -> float:
        return float(np.mean(self.y - score))

    def headline(self, score: Floats, expected: Floats, baseline: Floats, blocks: Ints) -> Estimate:
        return explained(self.y, expected, baseline)

    def prediction_error(self, expected: Floats, strata: Ints, horizon: float) -> float:
        return math.sqrt(np.mean((self.y - expected) ** 2))

    def observed(self, horizon: float) -> tuple[float, float, float]:
        mean, margin = float(self.y.mean()), Z95 * self.y.std() / math.sqrt(max(len(self.y) - 1, 1))
        return mean, mean - margin, mean + margin
