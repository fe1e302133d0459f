"""Predict the test samples of a validation scheme with each method's lists, and score the predictions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Ints
from survsieve.errors import Failure, InputError
from survsieve.models.linalg.threads import one_thread
from survsieve.validation.evidence import Lists
from survsieve.validation.prediction import predict
from survsieve.validation.scorer import Assessment, Scorer, gather
from survsieve.validation.splits import Splits

TABLES = ("predictions", "calibration", "curves")


class Assessor(Scorer):
    """Three models meet: a list with the adjusters, the clinical model, and the two combined."""

    def __init__(self, splits: Splits, horizon: float | None, seed: int) -> None:
        super().__init__(splits, horizon)
        self.seed, self.complete = seed, np.isfinite(splits.clinical).all(axis=1)
        self.no_genes = [np.empty(0, np.int64)] * len(splits.folds)
        self._fitted: dict[tuple[int, bool, bytes], pd.DataFrame] = {}  # methods often agree on a fold's list
        self.adjusted = self.predictions(self.no_genes, "adjusters")
        try:
            self.clinical = self.predictions(self.no_genes, "clinical")
        except InputError as error:
            raise InputError(f"clinical_model: among the samples with every column known, {error}") from None

    def predictions(self, lists: Iterable[Ints], covariates: str) -> pd.DataFrame:
        """A row per test sample, by its position. `covariates` is adjusters or clinical."""
        splits, parts = self.splits, []
        clinical = covariates == "clinical" and bool(splits.clinical.shape[1])
        adjust = np.column_stack([splits.data.adjust, *[splits.clinical] * clinical])
        known = self.complete if clinical else np.ones(splits.data.n, bool)
        if not (self.tested & known).any():
            raise InputError("there is no test sample")
        for fold, ((train, test), genes) in enumerate(zip(splits.folds, lists, strict=True), 1):
            splits.require_measured(genes, "list")
            found, rows = np.sort(genes[splits.measured[genes]]), np.flatnonzero(test & known)
            if not len(rows):
                continue
            if (key := (fold, clinical, found.tobytes())) not in self._fitted:
                data = replace(splits.data.keep(found), adjust=adjust)
                made = predict(data.take(train & known), data.take(rows), self.horizon, self.seed)
                self._fitted[key] = pd.DataFrame(vars(made) | {"fold": fold}, index=rows)
            parts.append(self._fitted[key])
        return pd.concat(parts).sort_index()

    def score(self, made: pd.DataFrame, lists: list[Ints]) -> dict[str, Any]:
        row = self.measures(made, lists)
        row[f"{self.labels.error}_without_genes"] = self.error(self.adjusted)
        both = self.predictions(lists, "clinical")
        row |= {"clinical_samples": len(both)} | self.gain(both, self.clinical)
        row["ridge_fits"] = int(made.groupby("fold")["ridge"].any().sum())
        return row | {"empty_lists": sum(not len(genes) for genes in lists)}

    def references(self) -> list[tuple[str, dict[str, pd.DataFrame]]]:
        """The curves of the models without genes, under names that no method can have."""
        models = {"adjusters alone": self.adjusted}
        if self.splits.clinical.shape[1]:
            models["clinical model"] = self.clinical
        return [(name, self.curves(made)) for name, made in models.items()]


def assess(
    splits: Splits, lists: Iterable[tuple[str, Lists]], horizon: float | None, seed: int, scheme: str
) -> Assessment:
    """`lists` pairs each method's name with its list for each split. A failed fit becomes the method's status."""
    rows = []
    with one_thread():
        assessor = Assessor(splits, horizon, seed)
        parts = assessor.references()
        for name, own in lists:
            try:
                selected = _require_all(own)
                made = assessor.predictions(selected, "adjusters")
                row = assessor.score(made, selected)
                parts.append((name, assessor.tables(made)))
            except InputError as error:
                row = {"status": str(error)}
            rows.append({"method": name, "scheme": scheme} | row)
    notes = list(splits.notes)
    if lacking := int((assessor.tested & ~assessor.complete).sum()):
        notes.append(
            f"{lacking} test samples lack a value of the clinical model. The clinical and combined models are "
            "fitted and compared on complete samples only."
        )
    return Assessment(gather(rows, parts, TABLES, "method"), notes)


def unscored(methods: Iterable[str], scheme: str, reason: str) -> Assessment:
    rows = [{"method": name, "scheme": scheme, "status": reason} for name in methods]
    return Assessment(gather(rows, [], TABLES, "method"), [])


def _require_all(lists: Lists) -> list[Ints]:
    """Scoring only the folds that worked would favour a method that fails on the hard ones."""
    for genes in lists:
        if isinstance(genes, Failure):
            raise InputError(f"selection failed on the training samples: {genes.reason}")
    return [np.asarray(genes) for genes in lists]
