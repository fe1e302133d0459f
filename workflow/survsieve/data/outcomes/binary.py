"""Cases and controls."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from survsieve.data.arrays import Bools, Floats, Ints, label_codes
from survsieve.data.outcomes.estimates import Estimate, concordance
from survsieve.data.outcomes.outcome import Labels, Outcome, vector
from survsieve.errors import InputError


@dataclass(frozen=True)
class Binary(Outcome):
    case: str = "1"  # the label of the class that is coded 1

    family, has_classes = "binomial", True
    labels = Labels(
        "logistic regression", "odds", ratio="odds_ratio", events="cases", information="samples in the rarer class",
        predicted="probability", headline="auc", headline_name="AUC", chance=0.5, least=0.0, error="brier",
        measures="the AUC within strata, the Brier score and calibration",
    )  # fmt: skip

    @classmethod
    def of(cls, y: Any, ties: str, **options: Any) -> Self:
        """The case is the one named, the later level of an ordered Categorical, or the larger number."""
        values = vector(y, cls.family)
        codes = label_codes(values, "y")
        if codes.max() != 1:
            raise InputError(f"the binomial family needs two classes in y; it has {codes.max() + 1}")
        labels = values[[codes.argmin(), codes.argmax()]].tolist()
        if "case" in options:
            case = options["case"]
        elif getattr(getattr(y, "dtype", None), "ordered", False):
            case = max(labels, key=list(y.dtype.categories).index)
        else:
            case = None if isinstance(labels[1], str | bytes) else labels[1]
        if case not in labels:
            raise InputError(
                f"y holds {labels[0]!r} and {labels[1]!r}; say which of them is the case with case="
            )
        event = codes == labels.index(case)
        return cls(event.astype(np.float64), event, str(case))

    @staticmethod
    def draw(predictor: Floats, generator: np.random.Generator) -> Bools:
        return predictor + generator.logistic(size=len(predictor)) > 0

    @property
    def information(self) -> int:
        return int(min(self.event.sum(), (~self.event).sum()))

    def intercept(self, score: Floats) -> float:
        from scipy.optimize import brentq  # slow to load, and reading a config needs no score

        reach = np.abs(score).max() + 40
        return brentq(lambda shift: np.sum(self.response(score + shift) - self.y), -reach, reach)

    @staticmethod
    def response(predictor: Floats) -> Floats:
        return np.exp(-np.logaddexp(0, -predictor))

    def headline(self, score: Floats, expected: Floats, baseline: Floats, blocks: Ints) -> Estimate:
        """The AUC is the concordance if every case comes before every control."""
        return concordance(1 - self.y, self.event, score, blocks)

    def prediction_error(self, expected: Floats, strata: Ints, horizon: float) -> float:
        return float(np.mean((self.y - expected) ** 2))

    def observed(self, horizon: float) -> tuple[float, float, float]:
        from scipy.stats import binomtest

        return self.y.mean(), *binomtest(int(self.event.sum()), len(self.y)).proportion_ci(method="wilson")
