"""Cohorts of real samples."""

from typing import Self

from pydantic import Field, model_validator

from survsieve.config.arrays import ArrayKeys
from survsieve.config.association import AssociationKeys
from survsieve.config.base import Name, require_unique
from survsieve.config.evidence import EvidenceKeys
from survsieve.config.methods import Methods
from survsieve.config.networks import CohortNetworkKeys
from survsieve.config.preparation import Preparation, require_apart

# A pool's other keys of preparation are its members'.
POOL_KEYS = ("family", "ties", "time_unit", "adjust", "strata", "categorical")


class Cohort(ArrayKeys, AssociationKeys, EvidenceKeys, CohortNetworkKeys, Preparation):
    name: Name = Field(description="names the cohort's folder under results/cohorts")
    methods: Methods | None = Field(None, description="replaces the top-level list for this cohort")

    @property
    def has_outcome(self) -> bool:
        return bool(self.pool or self.embedded or self.time or self.outcome)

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
            "cbioportal": self.cbioportal,
            "gdc": self.gdc,
            "expression": not self.cbioportal and self.expression,
            **{
                f"clinical_{place + 1}" if place else "clinical": file
                for place, file in enumerate(self.clinical)
            },
            "annotation": self.annotation != "none" and self.annotation,
        }
        return {role: file for role, file in known.items() if file}

    @model_validator(mode="after")
    def _a_pool_reads_nothing(self) -> Self:
        if not self.pool:
            return self
        require_unique(self.pool, "members of the pool")
        if len(self.pool) < 2:
            raise ValueError("pool takes the names of two or more cohorts")
        for key, field in (Preparation.model_fields | ArrayKeys.model_fields).items():
            if key not in POOL_KEYS and getattr(self, key) != field.get_default(call_default_factory=True):
                raise ValueError(f"a pool takes its data from its members, so {key} belongs in those")
        return self

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.pool:
            return self
        given = [
            key for key in ("embedded", "geo", "expression", "cel", "cbioportal", "gdc") if getattr(self, key)
        ]
        if self.cbioportal and self.expression:
            given.remove("expression")
        if not given:
            raise ValueError("a cohort needs one of expression, cbioportal, gdc, geo, cel, embedded and pool")
        if len(given) > 1 and given not in (["geo", "expression"], ["geo", "cel"]):
            raise ValueError(f"{' and '.join(given)} are each a source of expression values; keep one")
        if (self.expression or self.cbioportal or self.gdc) and self.from_arrays:
            raise ValueError("expression is already summarized; summarization needs cel or geo instead")
        if self.expression in self.clinical:
            raise ValueError(
                "expression and clinical must be two files, or clinical columns would pass as genes. For one "
                "table that holds both, leave clinical out and set features"
            )
        if self.features and (given != ["expression"] or self.samples_in == "columns"):
            raise ValueError("features picks columns of one table under expression, with a row per sample")
        if self.platform and not (self.geo or self.expression):
            raise ValueError("platform belongs to a GEO series")
        return self

    @model_validator(mode="after")
    def _outcome_fits_the_family(self) -> Self:
        if self.pool:
            return self
        if self.outcome_type.timed:
            if self.outcome:
                raise ValueError("outcome needs family: gaussian or binomial; cox takes time and status")
            if bool(self.time) != bool(self.status):
                raise ValueError("time and status go together")
            if self.entry and not self.time:
                raise ValueError("entry needs time and status")
        elif self.time or self.status or self.entry or self.drop_time_zero or not self.outcome:
            raise ValueError(
                f"the {self.family} family takes outcome, and not time, status, entry or drop_time_zero"
            )
        if not self.has_outcome and (self.adjust or self.strata):
            raise ValueError("adjust and strata need an outcome: time and status, or outcome")
        if self.has_outcome and not (
            self.clinical or self.geo or self.embedded or self.expression or self.cbioportal
        ):
            raise ValueError("an outcome needs a clinical table")
        require_apart(self.adjust, self.strata, "adjust and strata")
        require_apart(self.adjust + self.strata, self.outcome_columns, "the covariates and the outcome")
        return self
