"""What a rule returns, and the fits that several rules read."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.models.path import Path
from survsieve.selection.fits import Fit


@dataclass(frozen=True)
class Group:
    """Near copies of which at least one matters, though the data cannot tell which."""

    members: Ints  # column positions; the first is the one that was tested
    q_value: float
    direction: int  # of the first


@dataclass(frozen=True)
class Choice:
    selected: Ints  # column positions, the strongest evidence first
    direction: Ints  # for each, +1 if higher values go with a higher hazard, response or odds; else -1
    evidence: dict[str, NDArray[Any]] = field(default_factory=dict)  # named columns, a value for each
    why_empty: str = ""  # shown only if nothing is selected
    settled: dict[str, float] = field(default_factory=dict)  # what the data decided, such as lambda
    groups: tuple[Group, ...] = ()  # findings beside `selected`
    runners_up: dict[int, float] = field(default_factory=dict)  # of an empty list: positions and q-values


@dataclass(frozen=True, kw_only=True)
class PathFit(Fit):
    lambdas: Floats
    features: Ints  # those that are ever selected
    signs: Ints  # features x lambdas
    coef: Floats | None = None

    @classmethod
    def of(cls, path: Path, points: int, **more: Any) -> Self:
        """From the first points of a path."""
        features, coef = path.compact()
        signs, lambdas = np.sign(coef[:, :points]).astype(np.int8), path.lambdas[:points]
        return cls(
            lambdas=lambdas, features=features.astype(np.int32), signs=signs, coef=coef[:, :points], **more
        )

    @property
    def sizes(self) -> Ints:
        return np.count_nonzero(self.signs, axis=0)

    def choose(self, point: int, why_empty: str, **settled: float) -> Choice:
        """The model at one lambda, ordered by entry into the path."""
        rows = np.flatnonzero(self.signs[:, point])
        rows = rows[np.argsort((self.signs[rows] != 0).argmax(axis=1), kind="stable")]
        evidence = {"entry_lambda": self.lambdas[(self.signs[rows] != 0).argmax(axis=1)]}
        if self.coef is not None:
            evidence["penalized_coef"] = self.coef[rows, point]
        settled["lambda"] = float(self.lambdas[point])
        return Choice(self.features[rows], self.signs[rows, point], evidence, why_empty, settled)


@dataclass(frozen=True)
class Candidates(Fit):
    """The features that a rule may still pick."""

    features: Ints
    direction: Ints


def directions(effects: Floats) -> Ints:
    return np.where(effects < 0, -1, 1).astype(np.int8)
