"""Methods whose fit already is the list, with the strongest evidence first."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from survsieve.config.methods import Method
from survsieve.data import Floats
from survsieve.selection.choice import Candidates, Choice, directions


@dataclass(frozen=True)
class Coefficients(Candidates):
    penalized_coef: Floats | None = None
    spent: float | None = None  # of a budget

    @classmethod
    def ranked(cls, coef: Floats, deviation: Floats, spent: float | None = None) -> Self:
        """The features with a coefficient, by its size per standard deviation."""
        order = np.argsort(-np.abs(coef) * deviation, kind="stable")[: np.count_nonzero(coef)]
        return cls(order.astype(np.int32), directions(coef[order]), coef[order], spent)


def choose(fit: Candidates, settings: Method) -> Choice:
    """Details with a value per feature are its evidence, and the others are what the data settled."""
    evidence = {name: values for name, values in fit.details.items() if np.ndim(values)}
    settled = {name: float(value) for name, value in fit.details.items() if name not in evidence}
    return Choice(fit.features, fit.direction, evidence, "No feature stood out from the rest.", settled)
