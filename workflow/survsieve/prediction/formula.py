"""A fitted model, exactly as its file holds it. Released files must load for ever: change this only with `version`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import (
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from survsieve.config.base import Family
from survsieve.data import Floats, Ints, Outcome
from survsieve.data.covariates import Covariate
from survsieve.data.outcomes.estimates import members_of
from survsieve.data.outcomes.families import FAMILIES
from survsieve.errors import InputError
from survsieve.io.atomic import write_text
from survsieve.prediction.baseline import VALUES_AT_ONCE, Baseline
from survsieve.prediction.record import Record

FORMAT, VERSION = "survsieve risk model", 1
MAX_FILE_MB = 500


class Features(Record):
    """A feature adds coefficient x (value - centre) to the score."""

    ids: tuple[str, ...]
    symbols: tuple[str, ...]  # empty where unknown
    positions: tuple[NonNegativeInt, ...]  # among the training matrix's columns
    centres: tuple[float, ...]
    spreads: tuple[NonNegativeFloat, ...]  # standard deviations within strata
    coefficients: tuple[float, ...]

    @model_validator(mode="after")
    def _one_value_per_feature(self) -> Self:
        if len({len(values) for _, values in self}) > 1:
            raise ValueError("its lists differ in length")
        return self

    @property
    def names(self) -> list[str]:
        return [symbol or feature for feature, symbol in zip(self.ids, self.symbols, strict=True)]


class ClinicalTerm(Record):
    """A number has one column; a category has an indicator for each level after the first."""

    name: str
    levels: tuple[str, ...]
    merged: dict[str, str]  # values too rare to estimate, each with the level that it counts as
    centres: tuple[float, ...]
    coefficients: tuple[float, ...]
    limits: tuple[float, float] | None  # a number's least and greatest value in training
    optional: bool  # some training samples lacked it; a missing value then counts as the centre

    @property
    def covariate(self) -> Covariate:
        return Covariate(self.name, self.levels, tuple(self.merged.items()))

    @model_validator(mode="after")
    def _one_value_per_column(self) -> Self:
        if not len(self.centres) == len(self.coefficients) == len(self.covariate.columns):
            raise ValueError(f"{self.name} needs a centre and a coefficient for each of its columns")
        if not set(self.merged.values()) <= set(self.levels):
            raise ValueError(f"{self.name} merges a value into a level that it lacks")
        return self


class Competing(Record):
    """The score of the competing event: coefficients of the same centred columns, and of the gene score."""

    clinical: tuple[float, ...]
    gene_score: float


class Stratum(Record):
    levels: tuple[str, ...]  # its value in each of the `strata_columns`
    baseline: Baseline


class Training(Record):
    samples: PositiveInt
    events: NonNegativeInt | None
    features: NonNegativeInt
    follow_up: NonNegativeFloat | None  # the last time; the model says nothing about later ones
    gene_score_spread: NonNegativeFloat  # the standard deviation within strata, out of sample


@dataclass(frozen=True)
class Predictions:
    score: Floats
    gene_score: Floats  # the features' part of it
    expected: Floats  # samples x times
    group: Floats


class Formula(Record):
    format: Literal["survsieve risk model"]
    version: Literal[1]
    written_by: str
    family: Family
    case: str | None  # the class whose probability is predicted
    max_genes: NonNegativeInt | None
    time_unit: str
    horizons: tuple[PositiveFloat, ...]
    training: Training
    validation: tuple[dict[str, str | int | float | None], ...]  # a row of scores per scheme
    clinical: tuple[ClinicalTerm, ...]
    features: Features
    competing: Competing | None
    baseline: Baseline  # of all strata pooled
    strata_columns: tuple[str, ...]
    strata: tuple[Stratum, ...]
    preparation: dict[str, JsonValue]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        for baseline in (self.baseline, *(stratum.baseline for stratum in self.strata)):
            timed = self.kind.timed
            if (baseline.intercept is None, bool(baseline.times), self.training.follow_up is not None) != (
                timed,
            ) * 3:
                raise ValueError(f"a baseline or the follow-up does not suit the {self.family} family")
            if bool(baseline.competing_hazard) != bool(self.competing):
                raise ValueError("the competing event needs both its coefficients and its hazard")
        if self.competing and len(self.competing.clinical) != sum(
            len(term.centres) for term in self.clinical
        ):
            raise ValueError("the competing event needs a coefficient for each clinical column")
        if any(len(stratum.levels) != len(self.strata_columns) for stratum in self.strata):
            raise ValueError("a stratum needs a level for each of strata_columns")
        if max(self.features.positions, default=-1) >= self.training.features:
            raise ValueError("a feature's position lies outside the training matrix")
        return self

    @property
    def kind(self) -> type[Outcome]:
        return FAMILIES[self.family]

    def predict(
        self, values: Floats, clinical: Floats, strata: Ints, times: Sequence[float] = ()
    ) -> Predictions:
        """From the model's own features and coded columns. `strata` are positions in `self.strata`, or -1."""
        if (end := self.training.follow_up) is not None and not all(0 <= time <= end for time in times):
            raise InputError(f"this model gives risks at times from 0 to {end:g}, where its follow-up ends")
        centres = [centre for term in self.clinical for centre in term.centres]
        coefficients = [coefficient for term in self.clinical for coefficient in term.coefficients]
        known = np.where(np.isnan(clinical), centres, clinical)
        genes = _weighted_sum(values, self.features.centres, self.features.coefficients)
        rival = score = genes + _weighted_sum(known, centres, coefficients)
        if self.competing:
            rival = self.competing.gene_score * genes + _weighted_sum(known, centres, self.competing.clinical)
        expected, group = np.empty((len(score), len(times))), np.empty(len(score))
        for rows in members_of(strata):
            baseline = self.baseline if strata[rows[0]] < 0 else self.strata[strata[rows[0]]].baseline
            group[rows] = baseline.group(score[rows])
            if len(times):
                expected[rows] = baseline.expected(self.kind, score[rows], rival[rows], times)
        return Predictions(score, genes, expected, group)

    def save(self, file: str | Path) -> None:
        write_text(file, self.model_dump_json(indent=1) + "\n")

    @classmethod
    def load(cls, file: str | Path) -> Self:
        if Path(file).stat().st_size > MAX_FILE_MB * 2**20:
            raise InputError(f"{file} is not a model file: it is larger than {MAX_FILE_MB} MB")
        try:
            content = json.loads(Path(file).read_bytes())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{file} is damaged, or is not a model file: it is not JSON ({error})") from None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise InputError(f"{file} is not a {FORMAT}")
        if isinstance(version := content.get("version"), int) and version > VERSION:
            raise InputError(
                f"{file} has format version {version}, newer than the {VERSION} that this survsieve reads; "
                "upgrade survsieve"
            )
        try:
            return cls.model_validate_json(json.dumps(content), strict=True)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, own['loc']))}: {own['msg']}".lstrip(": ") for own in error.errors()[:3]
            )
            raise InputError(f"{file} is damaged: {'; '.join(faults)}") from None


def _weighted_sum(values: Floats, centres: Sequence[float], coefficients: Sequence[float]) -> Floats:
    """Row by row: a matrix product would round a sample's score differently in other company."""
    centre, weight, step = np.array(centres), np.array(coefficients), VALUES_AT_ONCE // (len(centres) + 1) + 1
    blocks = (np.ascontiguousarray(values[first : first + step]) for first in range(0, len(values), step))
    return np.concatenate([((block - centre) * weight).sum(axis=1) for block in blocks])
