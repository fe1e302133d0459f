"""Predict the test samples of a validation scheme with each method's lists, and score the predictions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Dataset, Ints
from survsieve.errors import InputError
from survsieve.models.threads import one_thread
from survsieve.validation import scores
from survsieve.validation.estimates import Estimate, concordance, explained
from survsieve.validation.evidence import Lists
from survsieve.validation.prediction import predict
from survsieve.validation.splits import Design

HEADLINE = {"cox": "harrell_c", "binomial": "auc", "gaussian": "r2"}
# In cross-validation a sample scores the other folds' models and also shapes its own, so chance agreement
# between two folds counts twice. Without signal that doubles the variance; with signal this errs on the safe side.
FOLD_DEPENDENCE = math.sqrt(2)


@dataclass(frozen=True)
class Assessment:
    tables: dict[str, pd.DataFrame]  # scores, predictions, calibration, curves
    notes: list[str]


class Assessor:
    """Three models meet: a list with the adjusters, the clinical model, and the two combined."""

    def __init__(self, design: Design, horizon: float | None, seed: int) -> None:
        self.design, self.seed, data = design, seed, design.data
        self.outcomes = data.keep(np.empty(0, np.int64))
        self.complete = np.isfinite(design.clinical).all(axis=1)
        trained, self.tested = np.any(design.splits, axis=0)
        cox = data.family == "cox"
        self.horizon = scores.choose_horizon(data.y[trained], data.y[self.tested], horizon) if cox else np.nan
        self.no_genes = [np.empty(0, np.int64)] * len(design.splits)
        self.null = self.predictions(self.no_genes, "means")
        self.adjusted = self.predictions(self.no_genes, "adjusters")
        try:
            self.clinical = self.predictions(self.no_genes, "clinical")
        except InputError as error:
            raise InputError(f"clinical_model: among the samples with every column known, {error}") from None

    def predictions(self, lists: Iterable[Ints], covariates: str) -> pd.DataFrame:
        """A row per test sample, by its position. `covariates` is means (none), adjusters or clinical."""
        design, parts = self.design, []
        columns = {"means": [], "adjusters": [design.data.adjust]}.get(
            covariates, [design.data.adjust, design.clinical]
        )
        adjust = np.column_stack([self.outcomes.X, *columns])
        known = self.complete if covariates == "clinical" else np.ones(design.data.n, bool)
        if not (self.tested & known).any():
            raise InputError("there is no test sample")
        for fold, ((train, test), genes) in enumerate(zip(design.splits, lists, strict=True), 1):
            data = replace(design.data.keep(np.sort(genes[design.measured[genes]])), adjust=adjust)
            made = predict(data.take(train & known), data.take(test & known), self.horizon, self.seed)
            parts.append(pd.DataFrame(vars(made) | {"fold": fold}, index=np.flatnonzero(test & known)))
        return pd.concat(parts).sort_index()

    def outcome(self, made: pd.DataFrame) -> Dataset:
        return self.outcomes.take(made.index.to_numpy())

    def blocks(self, made: pd.DataFrame) -> Ints:
        """Scores compare only within a stratum, and only when one model made them."""
        return self.outcome(made).strata * len(self.design.splits) + made["fold"].to_numpy()

    def headline(self, made: pd.DataFrame) -> Estimate:
        outcome = self.outcome(made)
        if outcome.family == "gaussian":
            baseline = self.null.loc[made.index, "expected"].to_numpy()
            return explained(outcome.y, made["expected"].to_numpy(), baseline)
        return concordance(outcome, made["score"].to_numpy(), self.blocks(made))

    def interval(self, name: str, estimate: Estimate, least: float = -np.inf) -> dict[str, float]:
        error = estimate.error * (FOLD_DEPENDENCE if len(self.design.splits) > 1 else 1)
        low, high = np.clip(estimate.value + np.array([-1, 1]) * scores.Z95 * error, least, 1)
        return {name: estimate.value, f"{name}_se": error, f"{name}_low": low, f"{name}_high": high}

    def score(self, made: pd.DataFrame, lists: list[Ints]) -> dict[str, Any]:
        outcome, score, family = self.outcome(made), made["score"].to_numpy(), self.outcomes.family
        row: dict[str, Any] = {"folds": len(self.design.splits), "samples": outcome.n}
        if family != "gaussian":
            row["events"] = int(outcome.event.sum())
        row["genes"] = np.mean([self.design.measured[genes].sum() for genes in lists])
        row["genes_not_measured"] = np.mean([(~self.design.measured[genes]).sum() for genes in lists])
        row |= self.interval(HEADLINE[family], self.headline(made), -np.inf if family == "gaussian" else 0)
        if family == "cox":
            row["horizon"] = self.horizon
            row |= scores.discrimination_at(outcome, score, self.blocks(made), self.horizon)
        error = "rmse" if family == "gaussian" else "brier"
        for name, model in ((error, made), (f"{error}_without_genes", self.adjusted)):
            row[name] = scores.prediction_error(outcome, model["expected"].to_numpy(), self.horizon)
        row["calibration_slope"], row["calibration_slope_se"] = scores.calibration_slope(outcome, score)
        both = self.predictions(lists, "clinical") if self.design.clinical.shape[1] else made
        combined, clinical = self.headline(both), self.headline(self.clinical)
        row |= {"clinical_samples": len(both), "clinical": clinical.value, "combined": combined.value}
        row |= self.interval("gain", combined - clinical)
        row["ridge_fits"] = int(made.groupby("fold")["ridge"].any().sum())
        return row | {"status": "ok" if np.isfinite(row[HEADLINE[family]]) else _NO_PAIRS}

    def tables(self, made: pd.DataFrame) -> dict[str, pd.DataFrame]:
        outcome, groups = self.outcome(made), made["group"].map({0: "low", 1: "high"})
        shown = {"sample": self.design.samples[made.index], "fold": made["fold"], "stratum": outcome.strata}
        cox = outcome.family == "cox"
        shown |= {"time": outcome.y, "event": outcome.event.astype(int)} if cox else {"outcome": outcome.y}
        shown |= {"score": made["score"], "predicted": made["expected"], "group": groups}
        tables = {
            "predictions": pd.DataFrame(shown),
            "calibration": scores.calibration(outcome, made["expected"].to_numpy(), self.horizon),
        }
        if cox and groups.notna().any():
            tables["curves"] = pd.concat(
                scores.survival_curve(outcome.take((groups == group).to_numpy())).assign(group=group)
                for group in sorted(groups.dropna().unique())
            )
        return tables


_NO_PAIRS = "no two test samples of one fold and stratum can be compared; use fewer folds or strata"


def assess(
    design: Design, lists: Iterable[tuple[str, Lists]], horizon: float | None, seed: int, scheme: str
) -> Assessment:
    """`lists` pairs each method's name with its list for each split. A failed fit becomes the method's status."""
    rows, parts = [], []
    with one_thread():
        assessor = Assessor(design, horizon, seed)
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
    notes = list(design.notes)
    if lacking := int((assessor.tested & ~assessor.complete).sum()):
        notes.append(
            f"{lacking} test samples lack a value of the clinical model. The clinical and combined models are "
            "fitted and compared on complete samples only."
        )
    return Assessment({"scores": pd.DataFrame(rows, columns=list(columns)), **tables}, notes)


def _require_all(lists: Lists) -> list[Ints]:
    """Scoring only the folds that worked would favour a method that fails on the hard ones."""
    for genes in lists:
        if isinstance(genes, str):
            raise InputError(f"selection failed on the training samples: {genes}")
    return [np.asarray(genes) for genes in lists]


def _stack(kind: str, parts: Iterable[tuple[str, Mapping[str, pd.DataFrame]]]) -> pd.DataFrame:
    found = {name: tables[kind] for name, tables in parts if kind in tables}
    return pd.concat(found, names=["method"]).reset_index(0) if found else pd.DataFrame(columns=["method"])
