"""Fit the clinical model, add the genes, and calibrate them on predictions made out of sample."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.adjustment import stratum_means
from survsieve.data.outcomes.survival import landmarks
from survsieve.models.linalg.threads import one_thread
from survsieve.prediction.baseline import fit_baselines
from survsieve.prediction.clinical import competing_coefficients, fit_clinical
from survsieve.prediction.formula import FORMAT, VERSION, ClinicalTerm, Features, Formula, Training
from survsieve.prediction.panel import panel_coefficients
from survsieve.prediction.ridge import GeneRidge
from survsieve.seeds import stream
from survsieve.selection.resampling import dealt

FOLDS = 10
SOFTWARE = f"survsieve {version('survsieve')}"


@dataclass(frozen=True)
class About:
    """What a model's file says of the data, beyond their numbers."""

    symbols: Sequence[str] = ()
    strata_columns: tuple[str, ...] = ()
    strata_levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by code
    time_unit: str = ""
    horizon: float | None = None


class Trainer:
    """Models of any size on one data set, which share their costly part. Adjusters may be missing (NaN)."""

    def __init__(self, data: Dataset, about: About, seed: int) -> None:
        data.outcome.require_information(2, "a risk model")
        self.about, self.missing = about, np.isnan(data.adjust)
        self.centres = np.nansum(data.adjust, axis=0) / np.maximum((~self.missing).sum(axis=0), 1)
        self.given, self.data = (
            data,
            replace(data, adjust=np.where(self.missing, 0, data.adjust - self.centres)),
        )
        self.folds = np.empty(data.n, np.int64)
        self.folds[dealt(data, 1, stream(seed, "risk model"))[0]] = np.arange(data.n) % FOLDS
        self.held_out: Bools = self.folds == np.arange(self.folds.max() + 2)[:, None]  # last, no sample
        with one_thread():
            self.clinical = fit_clinical(self.data)
            self.ridge = GeneRidge(self.data, self.clinical.residual)

    @cached_property
    def _full(self) -> tuple[Floats, Floats]:
        """The coefficients without each fold and then with all samples, and every sample's score under each."""
        coef = self.ridge.without(self.held_out)
        return coef, coef @ self.ridge.scaled.T

    def _genes(self, size: int | None) -> tuple[Floats, Floats]:
        """The coefficients of the scaled genes, and each sample's score from the fit that left it out."""
        if size == 0:
            return np.zeros(self.data.p), np.zeros(self.data.n)
        coef, scores = self._full
        if size is not None:
            fits = zip(coef, scores, ~self.held_out, strict=True)
            coef = np.array([panel_coefficients(self.ridge.scaled, *fit, size) for fit in fits])
            used = np.flatnonzero(coef.any(axis=0))
            scores = coef[:, used] @ self.ridge.scaled.take(used, axis=1).T
        return coef[-1], scores[self.folds, np.arange(self.data.n)]

    def _slope(self, unseen: Floats) -> float:
        """The gene score's coefficient out of sample: its posterior mean under N(1, 1), cut off at 0."""
        from scipy.special import erfcx

        if not unseen.any():
            return 1.0
        fit = fit_clinical(replace(self.data, adjust=np.column_stack([self.data.adjust, unseen])))
        variance = max(fit.error[-1] ** 2, 1e-12)
        mean, spread = (fit.coef[-1] + variance) / (1 + variance), math.sqrt(variance / (1 + variance))
        return mean + spread * math.sqrt(2 / math.pi) / erfcx(-mean / spread / math.sqrt(2))

    def model(self, size: int | None) -> Formula:
        """With at most `size` genes: None for all, 0 for the clinical model."""
        with one_thread():
            data, ridge = self.data, self.ridge
            scaled_coef, unseen = self._genes(size)
            slope = self._slope(unseen)
            coef = slope * scaled_coef * ridge.per_spread
            # Give back what strata and adjusters explain of the gene score, since a new patient's has it too.
            explained = data.X @ coef - ridge.centre @ coef - ridge.scaled @ (slope * scaled_coef)
            genes = slope * unseen + explained
            within = data.adjust - stratum_means(data.adjust, data.strata)
            clinical = fit_clinical(data, slope * unseen).coef - _regression(within, explained)
            chosen = np.arange(data.p) if size is None else np.flatnonzero(coef)
            return self._formula(size, self._features(chosen, coef), clinical, genes)

    def _features(self, chosen: Ints, coef: Floats) -> Features:
        symbols = self.about.symbols
        return Features(
            ids=self.data.feature_names[chosen].tolist(),
            symbols=tuple(symbols[position] for position in chosen) if symbols else ("",) * len(chosen),
            positions=chosen.tolist(),
            centres=self.ridge.centre[chosen].tolist(),
            spreads=self.ridge.spread[chosen].tolist(),
            coefficients=coef[chosen].tolist(),
        )

    def _terms(self, coef: Floats) -> list[ClinicalTerm]:
        terms, first = [], 0
        for covariate in self.data.covariates:
            own = slice(first, first := first + len(covariate.columns))
            seen = self.given.adjust[:, own][~self.missing[:, own]]
            terms.append(
                ClinicalTerm(
                    name=covariate.name,
                    levels=covariate.levels,
                    merged=dict(covariate.merged),
                    centres=self.centres[own].tolist(),
                    coefficients=coef[own].tolist(),
                    limits=None if covariate.levels or not len(seen) else (seen.min(), seen.max()),
                    optional=bool(self.missing[:, own].any()),
                )
            )
        return terms

    def _formula(self, size: int | None, features: Features, clinical: Floats, genes: Floats) -> Formula:
        data, about, outcome = self.data, self.about, self.data.outcome
        competing, everyone = competing_coefficients(data, genes), np.ones(data.n, bool)
        rival = None if competing is None else np.column_stack([data.adjust, genes]) @ competing
        pooled, own = fit_baselines(data, genes + data.adjust @ clinical, rival)
        training = Training(
            samples=data.n,
            events=int(data.event.sum()) if outcome.labels.events else None,
            features=data.p,
            follow_up=data.y.max() if outcome.timed else None,
            gene_score_spread=float(np.std(genes - stratum_means(genes, data.strata))),
        )
        content = {"format": FORMAT, "version": VERSION, "written_by": SOFTWARE, "family": outcome.family}
        return Formula.model_validate(
            {
                **content,
                "case": getattr(outcome, "case", None),
                "max_genes": size,
                "time_unit": about.time_unit,
                "horizons": landmarks(
                    about.horizon or outcome.horizon(everyone, everyone, None), about.time_unit
                ),
                "training": training,
                "validation": (),
                "clinical": self._terms(clinical),
                "features": features,
                "competing": None
                if competing is None
                else {"clinical": competing[:-1].tolist(), "gene_score": competing[-1]},
                "baseline": pooled,
                "strata_columns": about.strata_columns,
                "strata": [{"levels": about.strata_levels[code], "baseline": own[code]} for code in own],
                "preparation": {},
            }
        )


def _regression(columns: Floats, target: Floats) -> Floats:
    """Least squares, whatever the columns' units; 0 for one that is constant but for rounding."""
    spread = columns.std(axis=0)
    spread[spread < 1e-12] = np.inf
    return np.linalg.lstsq(columns / spread, target, rcond=1e-10)[0] / spread


def describe_strata(table: Mapping[str, Sequence[Any]], codes: Ints) -> About:
    """`table` has the columns that gave the codes."""
    columns = {name: list(values) for name, values in table.items()}
    known, first = np.unique(codes, return_index=True)
    levels = [tuple(str(values[row]) for values in columns.values()) for row in first]
    return About(strata_columns=tuple(columns), strata_levels=dict(zip(known.tolist(), levels, strict=True)))
