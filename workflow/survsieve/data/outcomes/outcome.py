"""What every family's outcome can do. Other code asks the outcome, and never for the family's name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from survsieve.data.arrays import Bools, Floats, Ints
from survsieve.data.outcomes.estimates import Estimate
from survsieve.errors import InputError

Z95 = 1.959964


@dataclass(frozen=True)
class Labels:
    """The family in words. In `model` and `measures`, braces name references and the outcome's fields."""

    model: str
    effect: str  # what a feature makes higher or lower
    ratio: str  # the column of exp(coefficient); empty if that means nothing
    events: str  # what `event` counts; empty if it counts nothing
    information: str  # what `information` counts
    predicted: str  # what a model predicts
    headline: str  # the main score's column,
    headline_name: str  # its name,
    chance: float  # its value without any information,
    least: float  # and its least value
    error: str  # the column of `prediction_error`
    measures: str

    def direction(self, sign: float) -> str:
        return f"{'higher' if sign > 0 else 'lower'} {self.effect}"


@dataclass(frozen=True)
class Outcome(ABC):
    y: Floats  # follow-up time, continuous response, or 0/1
    event: Bools  # not censored; y is 1; or all true

    family: ClassVar[str]
    labels: ClassVar[Labels]
    timed: ClassVar[bool] = False  # has follow-up, and a baseline hazard in place of an intercept
    has_classes: ClassVar[bool] = False
    has_variance: ClassVar[bool] = False  # of its own, so that its likelihood is least squares

    @classmethod
    @abstractmethod
    def of(cls, y: Any, ties: str, **options: Any) -> Self:
        """From what a caller passes as y, and for the fields of the family's own."""

    @staticmethod
    @abstractmethod
    def draw(predictor: Floats, generator: np.random.Generator) -> NDArray[Any]:
        """Simulated values; for follow-up, the log of each time before any censoring."""

    def take(self, rows: Ints | Bools) -> Self:
        """A subset or a permutation of the samples."""
        return replace(self, **{name: values[rows] for name, values in self.arrays.items()})

    def followed_by(self, other: Outcome) -> Self:
        """A field that only one of them has is 0 in the other."""
        parts = [(part.arrays, len(part.y)) for part in (self, other)]
        joined: dict[str, Any] = {
            name: np.concatenate([arrays.get(name, np.zeros(n, values.dtype)) for arrays, n in parts])
            for name, values in (self.arrays | other.arrays).items()
        }
        return replace(self, **joined)

    @property
    def arrays(self) -> dict[str, Any]:
        """The fields with a value per sample."""
        return {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}

    @property
    def information(self) -> int:
        """The sample size that limits a model."""
        return int(self.event.sum())

    def require_information(self, least: int, purpose: str) -> None:
        if (count := self.information) < least:
            raise InputError(
                f"{purpose} needs at least {least} {self.labels.information}; these data have {count}"
            )

    def columns(self) -> dict[str, NDArray[Any]]:
        """As result tables show it."""
        return {"outcome": self.y}

    def intercept(self, score: Floats) -> float:
        """The most likely one for these samples, given their scores. A timed outcome has hazards instead."""
        raise NotImplementedError

    @staticmethod
    def response(predictor: Floats) -> Floats:
        """What an outcome that is not timed is expected to be."""
        return predictor

    @abstractmethod
    def headline(self, score: Floats, expected: Floats, baseline: Floats, blocks: Ints) -> Estimate:
        """Scores compare only within a block. `baseline` is what a model without any column expects."""

    @abstractmethod
    def prediction_error(self, expected: Floats, strata: Ints, horizon: float) -> float: ...

    @abstractmethod
    def observed(self, horizon: float) -> tuple[float, float, float]:
        """What predictions should average to, and its 95% interval."""

    def horizon(self, train: Bools, test: Bools, wanted: float | None) -> float:
        return np.nan

    def scores_at(
        self, score: Floats, expected: Floats, blocks: Ints, strata: Ints, horizon: float
    ) -> dict[str, float]:
        return {}

    def status_at(self, strata: Ints, horizon: float) -> tuple[Bools, Floats]:
        """Who is a case by the horizon, and weights under which the samples stand for the whole cohort."""
        return self.event, np.ones(len(self.y))


def vector(y: Any, family: str) -> NDArray[Any]:
    values = np.asarray(y)
    if values.dtype.names or values.ndim != 1:
        raise InputError(f"the {family} family takes y as a vector")
    return values
