"""Fit the risk models afresh on each training set of a scheme, and judge them as a reviewer would."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.outcomes.survival import Survival, landmarks
from survsieve.data.outcomes.survival_scores import proportional_hazards
from survsieve.errors import InputError
from survsieve.models.linalg.threads import one_thread
from survsieve.prediction.fit import Trainer, describe_strata
from survsieve.prediction.formula import Formula, Predictions
from survsieve.prediction.patients import LEAST_TO_RESCALE, to_spread
from survsieve.prediction.ridge import GeneRidge
from survsieve.seeds import stream
from survsieve.validation.calibration import calibration, net_benefit
from survsieve.validation.scorer import Scorer, Tables, gather
from survsieve.validation.splits import Splits

TABLES = ("predictions", "horizons", "calibration", "curves", "decisions", "random_panels", "studies")
BRIER_STEPS = 20
RANDOM_PANELS = 200
RANDOM_PANEL_SAMPLES = 2000  # of a larger external cohort, a random part
Sizes = Mapping[str, int | None]  # each model's `max_genes`, by its name


class ModelAssessor(Scorer):
    def __init__(self, splits: Splits, horizon: float | None, seed: int) -> None:
        super().__init__(splits, horizon)
        data, timed = splits.data, splits.data.outcome.timed
        adjust, covariates = np.hstack([data.adjust, splits.clinical]), data.covariates + splits.covariates
        self.data, self.seed = replace(data, adjust=adjust, covariates=covariates), seed
        self.horizons = landmarks(self.horizon, splits.time_unit) or [self.horizon]
        self.steps = np.linspace(0, self.horizon, BRIER_STEPS + 1)[1:].tolist() if timed else []
        self.made: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.genes: dict[str, list[Ints]] = defaultdict(list)
        self.random_panels: Floats = np.empty(0)

    def run(self, sizes: Sizes, with_random_panels: bool) -> None:
        about = describe_strata({"code": self.data.strata.tolist()}, self.data.strata)
        for fold, (train, test) in enumerate(self.splits.folds, 1):
            trainer, rows = Trainer(self.data.take(train), about, self.seed), np.flatnonzero(test)
            seen = np.isin(self.data.strata[rows], trainer.data.strata)
            for name, size in sizes.items():
                model = trainer.model(size)
                made = self._predict(model, rows, seen)
                table = pd.DataFrame(made.expected, rows).assign(
                    fold=fold, score=made.score, group=made.group
                )
                self.made[name].append(
                    table.assign(expected=table[len(self.horizons) - 1], genes=made.gene_score)
                )
                self.genes[name].append(np.array(model.features.positions, np.int64))
            if with_random_panels:
                self.random_panels = self._random_panels(trainer)
            del trainer  # before the next one takes as much memory

    def _predict(self, model: Formula, rows: Ints, seen: Bools) -> Predictions:
        """Strata that training never saw are a new batch. A feature that they lack counts as its centre."""
        own, strata = model.features, self.data.strata[rows]
        values = self.data.X[np.ix_(rows, np.array(own.positions, np.int64))]
        if (~seen).sum() >= LEAST_TO_RESCALE:
            values[~seen] = own.centres + to_spread(values[~seen], strata[~seen], np.array(own.spreads))
        places = np.full(self.data.strata.max() + 1, -1)
        places[[int(stratum.levels[0]) for stratum in model.strata]] = np.arange(len(model.strata))
        times = np.minimum([*self.horizons, *self.steps], model.training.follow_up or 0).tolist()
        return model.predict(values, self.data.adjust[rows], places[strata], times)

    def _random_panels(self, trainer: Trainer) -> Floats:
        """The headline score of the panel's genes alone, and then that of as many genes drawn at random."""
        generator, made = stream(self.seed, "random panels"), self.made["panel"][0]
        if len(made) > RANDOM_PANEL_SAMPLES:
            made = made.sample(RANDOM_PANEL_SAMPLES, random_state=generator)
        rows, scores = made.index.to_numpy(), [made["genes"].to_numpy()]
        measured, size = (
            np.flatnonzero(self.splits.measured),
            self.splits.measured[self.genes["panel"][0]].sum(),
        )
        for _ in range(RANDOM_PANELS if 0 < 2 * size <= len(measured) else 0):
            genes = generator.choice(measured, size, replace=False)
            ridge = GeneRidge(trainer.data.keep(genes), trainer.clinical.residual)
            values = to_spread(self.data.X[np.ix_(rows, genes)], self.data.strata[rows], np.ones(size))
            scores.append(values @ ridge.without(np.zeros((1, trainer.data.n), bool))[0])
        return np.array(
            [self.headline(made.assign(score=own, expected=self.means[rows] + own)).value for own in scores]
        )

    def predictions(self, name: str) -> pd.DataFrame:
        return pd.concat(self.made[name]).sort_index()

    def judge(self, name: str) -> tuple[dict[str, Any], Tables]:
        for genes in self.genes[name]:
            self.splits.require_measured(genes, "model")
        made = self.predictions(name)
        data, row, tables = self.rows(made), self.measures(made, self.genes[name]), self.tables(made)
        row |= self.gain(made, self.predictions("clinical"))
        if self.labels.events:
            case, weights = data.outcome.status_at(data.strata, self.horizon)
            tables["decisions"] = net_benefit(case, weights, made["expected"].to_numpy())
        if isinstance(data.outcome, Survival):
            tables |= self._at_horizons(made, data)
            row["integrated_brier"] = self._integrated_brier(made, data)
            predictor = np.nan_to_num(row["calibration_slope"]) * made["score"].to_numpy()
            row["drift_z"], row["proportional_hazards_p"] = proportional_hazards(
                data.outcome, predictor, data.strata
            )
        if self.splits.studies:
            tables["studies"] = self._by_study(made)
        if name == "panel" and len(values := self.random_panels) > 1:
            row |= {"genes_alone": values[0], "random_panels": len(values) - 1}
            row |= {
                "random_median": np.median(values[1:]),
                "random_as_good": int(np.sum(values[1:] >= values[0])),
            }
            tables["random_panels"] = pd.DataFrame({self.labels.headline: values[1:]})
        return row, tables

    def _by_study(self, made: pd.DataFrame) -> pd.DataFrame:
        rows = []
        for study, (_, own) in zip(self.splits.studies, made.groupby("fold"), strict=True):
            row = {"study": study, "samples": len(own), "predicted": own["expected"].mean()}
            row["observed"] = self.rows(own).outcome.observed(self.horizon)[0]
            rows.append(
                row
                | self.interval(self.labels.headline, self.headline(own), self.labels.least, one_fold=True)
            )
        return pd.DataFrame(rows)

    def _at_horizons(self, made: pd.DataFrame, data: Dataset) -> Tables:
        rows, groups, outcome = [], [], data.outcome
        for column, time in enumerate(self.horizons):
            risk = made[column].to_numpy()
            row = outcome.scores_at(made["score"].to_numpy(), risk, self.blocks(made), data.strata, time)
            row["brier"] = outcome.prediction_error(risk, data.strata, time)
            row["predicted"] = risk.mean()
            row["observed"], row["observed_low"], row["observed_high"] = outcome.observed(time)
            rows.append(row)
            groups.append(calibration(outcome, risk, time).assign(horizon=time))
        return {"horizons": pd.DataFrame(rows), "calibration": pd.concat(groups)}

    def _integrated_brier(self, made: pd.DataFrame, data: Dataset) -> float:
        """The mean Brier score from time 0, where it is 0, to the horizon."""
        columns = enumerate(self.steps, len(self.horizons))
        scores = [
            data.outcome.prediction_error(made[column].to_numpy(), data.strata, time)
            for column, time in columns
        ]
        return float(np.trapezoid([0, *scores]) / len(scores))


def assess_models(splits: Splits, sizes: Sizes, horizon: float | None, seed: int, external: bool) -> Tables:
    """`sizes` names the models clinical, full and panel. One that cannot be scored gets the cause as its status."""
    rows, parts = [], []
    with one_thread():
        assessor = ModelAssessor(splits, horizon, seed)
        try:
            assessor.run(sizes, with_random_panels=external)
        except InputError as error:
            return unscored_models(sizes, f"in the training samples, {error}")
        for name in sizes:
            try:
                row, tables = assessor.judge(name)
                parts.append((name, tables))
            except InputError as error:
                row = {"status": str(error)}
            rows.append({"model": name} | row)
    return gather(rows, parts, TABLES, "model")


def unscored_models(sizes: Sizes, reason: str) -> Tables:
    return gather([{"model": name, "status": reason} for name in sizes], [], TABLES, "model")
