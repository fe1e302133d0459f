"""Cohorts of real samples."""

from typing import Self

from pydantic import Field, model_validator

from survsieve.config.arrays import ArrayKeys
from survsieve.config.association import AssociationKeys
from survsieve.config.base import Name
from survsieve.config.evidence import EvidenceKeys
from survsieve.config.methods import Methods
from survsieve.config.networks import CohortNetworkKeys
from survsieve.config.preparation import Preparation, require_apart


class Cohort(ArrayKeys, AssociationKeys, EvidenceKeys, CohortNetworkKeys, Preparation):
    name: Name = Field(description="names the cohort's folder under results/cohorts")
    methods: Methods | None = Field(None, description="replaces the top-level list for this cohort")

    @property
    def has_outcome(self) -> bool:
        return bool(self.embedded or self.time or self.outcome)

    @property
    def from_arrays(self) -> bool:
        return self.summarization != "submitted"

    @property
    def takes_geo_symbols(self) -> bool:
        """A table of the user's need not have the ids of GEO's platform."""
        return bool(self.geo) and not (self.annotation or self.expression)

    @property
    def files(self) -> dict[str, str]:
        """By role: the user's own, and those that earlier jobs make."""
        known = {
            "series": self.geo and f"resources/geo/{self.series}/series",
            "symbols": self.takes_geo_symbols and f"resources/geo/{self.series}/symbols.tsv",
            "arrays": self.from_arrays and f"results/cohorts/{self.name}/arrays/expression.parquet",
            "expression": self.expression,
            "clinical": self.clinical,
            "annotation": self.annotation != "none" and self.annotation,
        }
        return {role: file for role, file in known.items() if file}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = [key for key in ("embedded", "geo", "expression", "cel") if getattr(self, key)]
        if not given:
            raise ValueError("a cohort needs one of expression, geo, cel and embedded")
        if len(given) > 1 and (self.embedded or "geo" not in given or len(given) > 2):
            raise ValueError(f"{' and '.join(given)} are each a source of expression values; keep one")
        if self.expression and self.from_arrays:
            raise ValueError("expression is already summarized; summarization needs cel or geo instead")
        if self.expression and self.expression == self.clinical:
            raise ValueError(
                "expression and clinical must be two files, or clinical columns would pass as genes"
            )
        if self.platform and not (self.geo or self.expression):
            raise ValueError("platform belongs to a GEO series")
        return self

    @model_validator(mode="after")
    def _outcome_fits_the_family(self) -> Self:
        if self.outcome_type.timed:
            if self.outcome:
                raise ValueError("outcome needs family: gaussian or binomial; cox takes time and status")
            if bool(self.time) != bool(self.status):
                raise ValueError("time and status go together")
        elif self.time or self.status or self.drop_time_zero or not self.outcome:
            raise ValueError(
                f"the {self.family} family takes outcome, and not time, status or drop_time_zero"
            )
        if not self.has_outcome and (self.adjust or self.strata):
            raise ValueError("adjust and strata need an outcome: time and status, or outcome")
        if self.has_outcome and not (self.clinical or self.geo or self.embedded or self.expression):
            raise ValueError("an outcome needs a clinical table")
        require_apart(self.adjust, self.strata, "adjust and strata")
        require_apart(self.adjust + self.strata, self.outcome_columns, "the covariates and the outcome")
        return self
