"""A cohort's two risk models, each with the scores that it earned under every scheme."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import find_column
from survsieve.cohort.new_samples import preparation_for
from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import EvidenceKeys, Rerun
from survsieve.prediction.fit import Trainer, describe_strata
from survsieve.prediction.formula import Formula
from survsieve.prediction.patients import find_strata, prediction_table
from survsieve.validation.clinical import encode
from survsieve.validation.models import TABLES, Sizes, assess_models, unscored_models
from survsieve.validation.scorer import Tables
from survsieve.validation.splits import NoScore, beyond_adjusters, splits_of


def _sizes(keys: EvidenceKeys) -> Sizes:
    return {"clinical": 0, "full": None, "panel": keys.panel_genes}


def validate_models(
    cohort: PreparedCohort,
    keys: EvidenceKeys,
    schemes: Iterable[tuple[str, Rerun]],
    external: Callable[[str], PreparedCohort],
    seed: int,
) -> Tables:
    """Each table holds all schemes."""
    found = []
    for scheme, rerun in schemes:
        try:
            other = external(rerun.external) if rerun.external else None
            splits = splits_of(cohort, other, rerun, seed, keys.clinical_model)
            tables = assess_models(splits, _sizes(keys), keys.horizon, seed, other is not None)
            tables["notes"] = pd.DataFrame({"note": splits.notes})
        except NoScore as cause:
            tables = unscored_models(_sizes(keys), str(cause))
        found.append({kind: table.assign(scheme=scheme) for kind, table in tables.items() if len(table)})
    stacked = {}
    for kind in ("scores", "notes", *TABLES):
        parts = [tables[kind] for tables in found if kind in tables]
        table = pd.concat(parts) if parts else pd.DataFrame(columns=["scheme", "model"])
        stacked[kind] = table[["scheme", *table.columns.drop("scheme")]]
    return stacked


def final_models(
    cohort: PreparedCohort, keys: EvidenceKeys, strata: Sequence[str], scores: pd.DataFrame, seed: int
) -> tuple[dict[str, Formula], pd.DataFrame]:
    """Fitted on all samples; and what they predict for those same samples."""
    covariates = tuple(beyond_adjusters(cohort, keys.clinical_model))
    adjust = np.hstack([cohort.data.adjust, encode(covariates, cohort.clinical, "clinical_model")])
    data = replace(cohort.data, adjust=adjust, covariates=cohort.data.covariates + covariates)
    levels = pd.DataFrame(
        {name: cohort.clinical[find_column(cohort.clinical, name, "strata")] for name in strata},
        range(data.n),
    )
    if data.strata.any() and len(levels.drop_duplicates()) * bool(strata) != len(np.unique(data.strata)):
        levels = levels.assign(stratum=data.strata)  # no clinical column tells them apart
    everyone = np.ones(data.n, bool)
    about = replace(
        describe_strata({str(name): cells.tolist() for name, cells in levels.items()}, data.strata),
        symbols=cohort.symbols.tolist(),
        time_unit=cohort.time_unit,
        horizon=data.outcome.horizon(everyone, everyone, keys.horizon),
    )
    trainer, models, fitted = Trainer(data, about, seed), {}, {}
    for name in ("full", "panel"):
        earned = json.loads(scores[scores["model"] == name].drop(columns="model").to_json(orient="records"))
        rows = tuple({key: value for key, value in row.items() if value not in (None, "")} for row in earned)
        model = trainer.model(_sizes(keys)[name])
        preparation = preparation_for(cohort, model.features.positions)
        model = models[name] = model.model_copy(update={"validation": rows, "preparation": preparation})
        values = data.X if name == "full" else data.X[:, list(model.features.positions)]
        times = model.horizons if data.outcome.timed else [np.nan]
        made = model.predict(values, adjust, find_strata(model, levels), times)
        fitted[name] = prediction_table(model, cohort.samples, made, times)
    return models, pd.concat(fitted, names=["model"]).reset_index(0)
