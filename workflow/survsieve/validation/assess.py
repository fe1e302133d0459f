"""Predict the test samples of a validation scheme with each method's lists, and score the predictions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Dataset, Ints
from survsieve.data.outcomes.estimates import Estimate
from survsieve.data.outcomes.outcome import Z95
from survsieve.data.outcomes.survival import Survival
from survsieve.errors import Failure, InputError
from survsieve.models.linalg.threads import one_thread
from survsieve.validation.calibration import calibration, calibration_slope
from survsieve.validation.evidence import Lists
from survsieve.validation.prediction import predict
from survsieve.validation.splits import Splits

# In cross-validation a sample scores the other folds' models and also shapes its own, so chance agreement
# between two folds counts twice. Without signal that doubles the variance; with signal this errs on the safe side.
FOLD_DEPENDENCE = math.sqrt(2)


@dataclass(frozen=True)
class Assessment:
    tables: dict[str, pd.DataFrame]  # scores, predictions, calibration, curves
    notes: list[str]


class Assessor:
    """Three models meet: a list with the adjusters, the clinical model, and the two combined."""

    def __init__(self, splits: Splits, horizon: float | None, seed: int) -> None:
        self.splits, self.seed, data = splits, seed, splits.data
        self.outcomes = data.keep(np.empty(0, np.int64))
        self.complete = np.isfinite(splits.clinical).all(axis=1)
        trained, self.tested = np.any(splits.folds, axis=0)
        self.horizon = data.outcome.horizon(trained, self.tested, horizon)
        self.no_genes = [np.empty(0, np.int64)] * len(splits.folds)
        self.null = self.predictions(self.no_genes, "means")
        self.adjusted = self.predictions(self.no_genes, "adjusters")
        try:
            self.clinical = self.predictions(self.no_genes, "clinical")
        except InputError as error:
            raise InputError(f"clinical_model: among the samples with every column known, {error}") from None

    def predictions(self, lists: Iterable[Ints], covariates: str) -> pd.DataFrame:
        """A row per test sample, by its position. `covariates` is means (none), adjusters or clinical."""
        splits, parts = self.splits, []
        columns = {"means": [], "adjusters": [splits.data.adjust]}.get(
            covariates, [splits.data.adjust, splits.clinical]
        )
        adjust = np.column_stack([self.outcomes.X, *columns])
        known = self.complete if covariates == "clinical" else np.ones(splits.data.n, bool)
        if not (self.tested & known).any():
            raise InputError("there is no test sample")
        for fold, ((train, test), genes) in enumerate(zip(splits.folds, lists, strict=True), 1):
            data = replace(splits.data.keep(np.sort(genes[splits.measured[genes]])), adjust=adjust)
            made = predict(data.take(train & known), data.take(test & known), self.horizon, self.seed)
            parts.append(pd.DataFrame(vars(made) | {"fold": fold}, index=np.flatnonzero(test & known)))
        return pd.concat(parts).sort_index()

    def rows(self, made: pd.DataFrame) -> Dataset:
        return self.outcomes.take(made.index.to_numpy())

    def blocks(self, made: pd.DataFrame) -> Ints:
        """Scores compare only within a stratum, and only when one model made them."""
        return self.rows(made).strata * len(self.splits.folds) + made["fold"].to_numpy()

    def headline(self, made: pd.DataFrame) -> Estimate:
        score, expected = made["score"].to_numpy(), made["expected"].to_numpy()
        baseline = self.null.loc[made.index, "expected"].to_numpy()
        return self.rows(made).outcome.headline(score, expected, baseline, self.blocks(made))

    def interval(self, name: str, estimate: Estimate, least: float = -np.inf) -> dict[str, float]:
        error = estimate.error * (FOLD_DEPENDENCE if len(self.splits.folds) > 1 else 1)
        low, high = np.clip(estimate.value + np.array([-1, 1]) * Z95 * error, least, 1)
        return {name: estimate.value, f"{name}_se": error, f"{name}_low": low, f"{name}_high": high}

    def score(self, made: pd.DataFrame, lists: list[Ints]) -> dict[str, Any]:
        data, score, labels = self.rows(made), made["score"].to_numpy(), self.outcomes.outcome.labels
        row: dict[str, Any] = {"folds": len(self.splits.folds), "samples": data.n}
        if labels.events:
            row["events"] = int(data.event.sum())
        row["genes"] = np.mean([self.splits.measured[genes].sum() for genes in lists])
        row["genes_not_measured"] = np.mean([(~self.splits.measured[genes]).sum() for genes in lists])
        row |= self.interval(labels.headline, self.headline(made), labels.least)
        row |= data.outcome.scores_at(score, self.blocks(made), data.strata, self.horizon)
        for name, model in ((labels.error, made), (f"{labels.error}_without_genes", self.adjusted)):
            row[name] = data.outcome.prediction_error(model["expected"].to_numpy(), data.strata, self.horizon)
        row["calibration_slope"], row["calibration_slope_se"] = calibration_slope(data, score)
        both = self.predictions(lists, "clinical") if self.splits.clinical.shape[1] else made
        combined, clinical = self.headline(both), self.headline(self.clinical)
        row |= {"clinical_samples": len(both), "clinical": clinical.value, "combined": combined.value}
        row |= self.interval("gain", combined - clinical)
        row["ridge_fits"] = int(made.groupby("fold")["ridge"].any().sum())
        return row | {"status": "ok" if np.isfinite(row[labels.headline]) else _NO_PAIRS}

    def tables(self, made: pd.DataFrame) -> dict[str, pd.DataFrame]:
        data, groups = self.rows(made), made["group"].map({0: "low", 1: "high"})
        shown = {"sample": self.splits.samples[made.index], "fold": made["fold"], "stratum": data.strata}
        shown |= data.outcome.columns() | {
            "score": made["score"],
            "predicted": made["expected"],
            "group": groups,
        }
        tables = {
            "predictions": pd.DataFrame(shown),
            "calibration": calibration(data.outcome, made["expected"].to_numpy(), self.horizon),
        }
        if isinstance(data.outcome, Survival) and groups.notna().any():
            tables["curves"] = pd.concat(
                data.outcome.take((groups == group).to_numpy()).curve().assign(group=group)
                for group in sorted(groups.dropna().unique())
            )
        return tables


_NO_PAIRS = "no two test samples of one fold and stratum can be compared; use fewer folds or strata"


def assess(
    splits: Splits, lists: Iterable[tuple[str, Lists]], horizon: float | None, seed: int, scheme: str
) -> Assessment:
    """`lists` pairs each method's name with its list for each split. A failed fit becomes the method's status."""
    rows, parts = [], []
    with one_thread():
        assessor = Assessor(splits, horizon, seed)
        for name, own in lists:
            try:
                selected = _require_all(own)
                made = assessor.predictions(selected, "adjusters")
                row = assessor.score(made, selected)
                parts.append((name, assessor.tables(made)))
            except InputError as error:
                row = {"status": str(error)}
            rows.append({"method": name, "scheme": scheme} | row)
    columns = dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row)
    tables = {kind: _stack(kind, parts) for kind in ("predictions", "calibration", "curves")}
    notes = list(splits.notes)
    if lacking := int((assessor.tested & ~assessor.complete).sum()):
        notes.append(
            f"{lacking} test samples lack a value of the clinical model. The clinical and combined models are "
            "fitted and compared on complete samples only."
        )
    return Assessment({"scores": pd.DataFrame(rows, columns=list(columns)), **tables}, notes)


def _require_all(lists: Lists) -> list[Ints]:
    """Scoring only the folds that worked would favour a method that fails on the hard ones."""
    for genes in lists:
        if isinstance(genes, Failure):
            raise InputError(f"selection failed on the training samples: {genes.reason}")
    return [np.asarray(genes) for genes in lists]


def _stack(kind: str, parts: Iterable[tuple[str, Mapping[str, pd.DataFrame]]]) -> pd.DataFrame:
    found = {name: tables[kind] for name, tables in parts if kind in tables}
    return pd.concat(found, names=["method"]).reset_index(0) if found else pd.DataFrame(columns=["method"])
