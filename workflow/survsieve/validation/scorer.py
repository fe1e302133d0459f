"""Score out-of-sample predictions, whatever model made them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Dataset, Ints
from survsieve.data.adjustment import stratum_means
from survsieve.data.outcomes.estimates import Estimate
from survsieve.data.outcomes.outcome import Z95
from survsieve.data.outcomes.survival import Survival
from survsieve.prediction.patients import GROUPS
from survsieve.validation.calibration import calibration, calibration_slope
from survsieve.validation.splits import Splits

# In cross-validation a sample scores the other folds' models and also shapes its own, so chance agreement
# between two folds counts twice. Without signal that doubles the variance; with signal this errs on the safe side.
FOLD_DEPENDENCE = math.sqrt(2)
NO_PAIRS = "no two test samples of one fold and stratum can be compared; use fewer folds or strata"
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Assessment:
    tables: Tables  # scores, predictions, calibration, curves
    notes: list[str]


class Scorer:
    """`made` has a row per test sample, indexed by its position: `fold`, `score`, `expected` and `group`."""

    def __init__(self, splits: Splits, horizon: float | None) -> None:
        self.splits, data = splits, splits.data
        self.outcomes, self.labels = data.keep(np.empty(0, np.int64)), data.outcome.labels
        trained, self.tested = np.any(splits.folds, axis=0)
        self.horizon = data.outcome.horizon(trained, self.tested, horizon)
        self.means = np.zeros(data.n)  # of y in the training samples of each test sample's stratum
        for train, test in splits.folds:
            means = np.full(data.strata.max() + 1, data.y[train].mean())
            means[data.strata[train]] = stratum_means(data.y[train], data.strata[train])
            self.means[test] = means[data.strata[test]]

    def rows(self, made: pd.DataFrame) -> Dataset:
        return self.outcomes.take(made.index.to_numpy())

    def blocks(self, made: pd.DataFrame) -> Ints:
        """Scores compare only within a stratum, and only when one model made them."""
        return self.rows(made).strata * len(self.splits.folds) + made["fold"].to_numpy()

    def headline(self, made: pd.DataFrame) -> Estimate:
        score, expected = made["score"].to_numpy(), made["expected"].to_numpy()
        return self.rows(made).outcome.headline(score, expected, self.means[made.index], self.blocks(made))

    def interval(
        self, name: str, estimate: Estimate, least: float = -np.inf, one_fold: bool = False
    ) -> dict[str, float]:
        error = estimate.error * (FOLD_DEPENDENCE if len(self.splits.folds) > 1 and not one_fold else 1)
        low, high = np.clip(estimate.value + np.array([-1, 1]) * Z95 * error, least, 1)
        return {name: estimate.value, f"{name}_se": error, f"{name}_low": low, f"{name}_high": high}

    def error(self, made: pd.DataFrame) -> float:
        data = self.rows(made)
        return data.outcome.prediction_error(made["expected"].to_numpy(), data.strata, self.horizon)

    def gain(self, made: pd.DataFrame, without: pd.DataFrame) -> dict[str, float]:
        combined, clinical = self.headline(made), self.headline(without)
        return {"clinical": clinical.value, "combined": combined.value} | self.interval(
            "gain", combined - clinical
        )

    def measures(self, made: pd.DataFrame, lists: Sequence[Ints]) -> dict[str, Any]:
        """`lists` holds the model's features in each fold."""
        data, labels, measured = self.rows(made), self.labels, self.splits.measured
        score, expected = made["score"].to_numpy(), made["expected"].to_numpy()
        row: dict[str, Any] = {"folds": len(self.splits.folds), "samples": data.n}
        if labels.events:
            row["events"] = int(data.event.sum())
        row["genes"] = np.mean([measured[genes].sum() for genes in lists])
        row["genes_not_measured"] = np.mean([(~measured[genes]).sum() for genes in lists])
        row |= self.interval(labels.headline, self.headline(made), labels.least)
        row |= data.outcome.scores_at(score, expected, self.blocks(made), data.strata, self.horizon)
        row[labels.error] = self.error(made)
        row["calibration_slope"], row["calibration_slope_se"] = calibration_slope(data, score)
        row["adjusters"] = len(data.covariates)
        if isinstance(data.outcome, Survival):
            row["competing_events"] = int((data.outcome.ended & ~data.event).sum())
            row["time_unit"] = self.splits.time_unit
        return row | {"status": "ok" if np.isfinite(row[labels.headline]) else NO_PAIRS}

    def tables(self, made: pd.DataFrame) -> Tables:
        data = self.rows(made)
        shown = {"sample": self.splits.samples[made.index], "fold": made["fold"], "stratum": data.strata}
        shown |= data.outcome.columns() | {"score": made["score"], "predicted": made["expected"]}
        return self.curves(made) | {
            "predictions": pd.DataFrame(shown | {"group": made["group"].map(GROUPS)}),
            "calibration": calibration(data.outcome, made["expected"].to_numpy(), self.horizon),
        }

    def curves(self, made: pd.DataFrame) -> Tables:
        """Nothing, unless the outcome is timed and the model assigns groups."""
        outcome, groups = self.rows(made).outcome, made["group"].map(GROUPS)
        if not isinstance(outcome, Survival) or groups.isna().all():
            return {}
        names = sorted(groups.dropna().unique())
        return {
            "curves": pd.concat(
                outcome.take((groups == own).to_numpy()).curve().assign(group=own) for own in names
            )
        }


def gather(
    rows: Sequence[Mapping[str, Any]], parts: Sequence[tuple[str, Tables]], kinds: Sequence[str], key: str
) -> Tables:
    """The rows as `scores`, and each kind of table stacked, with its owner's name in the column `key`."""
    columns = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    tables = {
        "scores": pd.DataFrame(rows, columns=sorted(columns, key=lambda name: name == "status") or [key])
    }
    for kind in kinds:
        found = {name: own[kind] for name, own in parts if kind in own}
        tables[kind] = pd.concat(found, names=[key]).reset_index(0) if found else pd.DataFrame(columns=[key])
    return tables
