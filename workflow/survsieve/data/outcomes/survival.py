"""Times to an event, some of them censored."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from survsieve.data.arrays import Bools, Floats, Ints, finite_matrix
from survsieve.data.outcomes import risk_sets, survival_scores
from survsieve.data.outcomes.estimates import Estimate, concordance
from survsieve.data.outcomes.outcome import Labels, Outcome
from survsieve.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TIES = ("breslow", "efron")
PER_YEAR = {"days": 365.25, "weeks": 365.25 / 7, "months": 12.0, "years": 1.0}


@dataclass(frozen=True)
class Survival(Outcome):
    ties: str = "breslow"
    entry: Floats | None = None  # at risk only after this time; at 0, from the start
    competing: Bools | None = None  # censored by an event of another kind

    family, timed = "cox", True
    labels = Labels(
        "Cox regression {cox} with {ties}'s handling of ties", "hazard", ratio="hazard_ratio", events="events",
        information="events", predicted="risk", headline="harrell_c",
        headline_name="Harrell's C", chance=0.5, least=0.0, error="brier",
        measures="Harrell's {harrell} and Uno's {uno} concordance and the time-dependent AUC within strata, the Brier "
        "score {brier}, calibration, and curves of risk groups split at the training median",
    )  # fmt: skip

    @classmethod
    def of(cls, y: Any, ties: str, **options: Any) -> Self:
        values = np.asarray(y)
        names = values.dtype.names or ()
        flags = [name for name in names if values.dtype[name] == np.bool_]
        if len(names) != 2 or len(flags) != 1:
            raise InputError(
                "the cox family takes y as sksurv.util.Surv.from_arrays(event, time); "
                "for a plain vector pass family='gaussian' or 'binomial'"
            )
        event = np.ascontiguousarray(values[flags[0]])
        time = finite_matrix(values[names[1 - names.index(flags[0])]][:, None], "time")[:, 0]
        if (time < 0).any():
            raise InputError(f"time is negative in row {np.argmax(time < 0)}")
        if not event.any():
            raise InputError("there are no events: every sample is censored")
        entry, competing = (_beside(time, options.get(name), name) for name in ("entry", "competing"))
        if entry is not None and (wrong := (entry < 0) | ((entry >= time) & (entry > 0))).any():
            raise InputError(
                f"entry must be 0, or lie between 0 and the time; in row {wrong.argmax()} it does not"
            )
        if competing is not None and (wrong := (competing != 0) & ((competing != 1) | event)).any():
            raise InputError(
                f"competing must be true or false, and false for an event; see row {wrong.argmax()}"
            )
        return cls(time, event, ties, entry, None if competing is None else competing == 1)

    @property
    def start(self) -> Floats:
        """A sample is at risk at the times t with start < t <= y."""
        return (
            np.full(len(self.y), -1.0) if self.entry is None else np.where(self.entry > 0, self.entry, -1.0)
        )

    @property
    def ended(self) -> Bools:
        """By an event of either kind."""
        return self.event if self.competing is None else self.event | self.competing

    @staticmethod
    def draw(predictor: Floats, generator: np.random.Generator) -> Floats:
        return np.log(generator.standard_exponential(len(predictor))) - predictor

    def columns(self) -> dict[str, NDArray[Any]]:
        return {"time": self.y, "event": self.event.astype(int)}

    def ranking(self, score: Floats, expected: Floats) -> Floats:
        """Under competing events the risk also depends on their hazard, so the score alone does not order it."""
        return score if self.competing is None else expected

    def headline(self, score: Floats, expected: Floats, baseline: Floats, blocks: Ints) -> Estimate:
        return concordance(
            self.y, self.event, self.ranking(score, expected), blocks, self.start, self.competing
        )

    def prediction_error(self, expected: Floats, strata: Ints, horizon: float) -> float:
        case, weights = self.status_at(strata, horizon)
        return float(np.average((case - expected) ** 2, weights=weights)) if weights.any() else np.nan

    def status_at(self, strata: Ints, horizon: float) -> tuple[Bools, Floats]:
        return self.event & (self.y <= horizon), survival_scores.weights_at(self, strata, horizon)

    def observed(self, horizon: float) -> tuple[float, float, float]:
        curve = self.curve()
        point = curve[curve["time"] <= horizon].iloc[-1]
        if self.y.max() < horizon and point["survival"] > 0:
            return np.nan, np.nan, np.nan
        return 1 - point["survival"], 1 - point["high"], 1 - point["low"]

    def horizon(self, train: Bools, test: Bools, wanted: float | None) -> float:
        return choose_horizon(self.y[train], self.y[test], wanted)

    def scores_at(
        self, score: Floats, expected: Floats, blocks: Ints, strata: Ints, horizon: float
    ) -> dict[str, float]:
        ranking, (case, weights) = self.ranking(score, expected), self.status_at(strata, horizon)
        uno = concordance(self.y, case, ranking, blocks, self.start, self.competing, weights)
        return {
            "horizon": horizon,
            "uno_c": uno.value,
            "auc": survival_scores.auc(case, weights, ranking, blocks),
        }

    def curve(self) -> pd.DataFrame:
        """`time`, `survival` with its 95% band (`low`, `high`) and `at_risk`, from time 0.

        With competing events, `survival` is one minus the cumulative incidence.
        """
        return risk_sets.curve(self)


def _beside(time: Floats, values: Any, name: str) -> Floats | None:
    """None also if all are 0."""
    if values is None:
        return None
    if np.shape(values) != time.shape:
        raise InputError(f"y has {len(time)} samples but {name} has shape {np.shape(values)}")
    numbers = finite_matrix(np.asarray(values)[:, None], name)[:, 0]
    return numbers if numbers.any() else None


def survival_array(event: Bools, time: Floats) -> NDArray[np.void]:
    """The outcome in scikit-survival's layout, without its import time."""
    outcome = np.empty(len(time), dtype=[("event", bool), ("time", float)])
    outcome["event"], outcome["time"] = event, time
    return outcome


def choose_horizon(train: Floats, test: Floats, wanted: float | None) -> float:
    """A time inside both follow-ups."""
    end = min(train.max(), test.max())
    if wanted is not None:
        if not test.min() <= wanted < end:
            raise InputError(
                f"horizon {wanted:g} is outside the follow-up: it must be at least {test.min():.4g}, the first "
                f"test time, and below {end:.4g}, where the training or test follow-up ends"
            )
        return wanted
    # The last time is left out because a study that closes on one day censors many samples at it.
    quartile = min(
        np.quantile(times[times < times.max()], 0.75) if np.ptp(times) else 0 for times in (train, test)
    )
    if quartile <= 0:
        return 0.0
    return _rounded_down(quartile)


def _rounded_down(time: float) -> float:
    step = 10.0 ** (math.floor(math.log10(time)) - 1)
    return float(f"{math.floor(time / step + 1e-9) * step:.2g}")


def with_unit(time: float, unit: str) -> str:
    return f"{time:g} {unit.removesuffix('s') if time == 1 else unit}" if unit else f"time {time:g}"


def landmarks(horizon: float, unit: str) -> list[float]:
    """Up to two earlier times, in whole years if the unit tells them, and then the horizon."""
    if not horizon > 0:
        return []
    years = [float(round(count * PER_YEAR[unit])) for count in (1, 3, 5, 10) if unit in PER_YEAR]
    earlier = [time for time in years if time < 0.95 * horizon][-2:]
    return [*(earlier or (_rounded_down(horizon * share) for share in (1 / 3, 2 / 3))), horizon]
