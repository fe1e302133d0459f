"""What passes from a fit to a rule, and what a rule returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Ints

# Keys that start with DETAIL serve only tables and figures. Simulations do not store them, so a rule must
# choose without them.
Arrays = dict[str, NDArray[Any]]
DETAIL = "detail_"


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
    evidence: Arrays = field(default_factory=dict)  # named columns, a value for each
    why_empty: str = ""  # shown only if nothing is selected
    settled: dict[str, float] = field(default_factory=dict)  # what the data decided, such as lambda
    groups: tuple[Group, ...] = ()  # findings beside `selected`


def choose_point(fit: Arrays, point: int, why_empty: str, **settled: float) -> Choice:
    """The model at one lambda of a fit that holds `describe_path`, ordered by entry into the path."""
    signs = fit["signs"]
    rows = np.flatnonzero(signs[:, point])
    rows = rows[np.argsort((signs[rows] != 0).argmax(axis=1), kind="stable")]
    evidence = {"entry_lambda": fit["lambdas"][(signs[rows] != 0).argmax(axis=1)]}
    if DETAIL + "coef" in fit:
        evidence["penalized_coef"] = fit[DETAIL + "coef"][rows, point]
    settled["lambda"] = float(fit["lambdas"][point])
    return Choice(fit["features"][rows], signs[rows, point], evidence, why_empty, settled)


def describe_path(path: Any, points: int) -> Arrays:
    """The first points of a `Path`, as `choose_point` reads them."""
    features, coef = path.compact()
    return {
        "lambdas": path.lambdas[:points],
        "features": features.astype(np.int32),
        "signs": np.sign(coef[:, :points]).astype(np.int8),
        DETAIL + "coef": coef[:, :points],
    }


def model_sizes(fit: Arrays) -> Ints:
    return np.count_nonzero(fit["signs"], axis=0)
