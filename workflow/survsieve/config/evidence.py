"""A cohort's keys for the evidence beside its gene lists."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from survsieve.config.base import Settings, Texts, require_unique
from survsieve.errors import InputError


class Holdout(Settings):
    column: str = Field(description="a clinical column")
    value: Texts = Field(min_length=1, description="its value, or values, in the samples that are held out")


class Rerun(Settings):
    """One way of running the selection again: with other seeds, on noise, or on a part of the samples."""

    kind: Literal["repeats", "noise", "nested", "studies", "holdout", "external"]
    count: int = 1
    holdout: Holdout | None = None
    external: str | None = None


class EvidenceKeys(Settings):
    """Keys of a cohort."""

    pool: Texts = Field(
        (),
        description="instead of a source: two or more other cohorts, to be analysed as one, stratified by study",
    )
    repeats: int = Field(
        20, ge=0, le=10_000, description="reruns with other seeds, for each gene's return rate; 0 for none"
    )
    permutations: int = Field(
        20, ge=0, le=10_000, description="reruns on permuted outcomes, as a noise control; 0 for none"
    )
    nested_folds: int = Field(
        10,
        ge=0,
        le=100,
        description="outer folds of nested validation; 0 for none, as in a pool, which leaves out each study",
    )
    holdout: Holdout | None = Field(
        None, description="select and fit without one group of samples, then validate on that group"
    )
    external: Texts = Field((), description="names of other cohorts on which to validate this one's lists")
    clinical_model: Texts = Field(
        (), description="clinical columns that, with `adjust`, form the model that the genes must improve on"
    )
    horizon: float | None = Field(
        None,
        gt=0,
        description="the time for Uno's C, AUC, Brier score and calibration, in the unit of `time`; "
        "by default the upper quartile of the shorter follow-up",
    )
    panel_genes: int = Field(20, ge=1, le=200, description="the most genes in the risk model's panel")
    refit_table: bool = Field(
        False,
        description="refit each list and star its P-values, as published tables do, beside what noise earns",
    )

    @field_validator("nested_folds")
    @classmethod
    def _one_fold_leaves_nothing(cls, folds: int) -> int:
        if folds == 1:
            raise ValueError("takes 2 or more, or 0 for no nested validation")
        return folds

    @model_validator(mode="after")
    def _evidence_keys_are_usable(self) -> Self:
        require_unique(self.external, "external cohorts")
        require_unique(self.clinical_model, "columns of clinical_model")
        return self

    @property
    def controls(self) -> dict[str, Rerun]:
        """The reruns that stand beside a list."""
        counts = {"repeats": self.repeats, "noise": self.permutations, "nested": self.nested_folds}
        return {kind: Rerun.model_validate({"kind": kind, "count": n}) for kind, n in counts.items() if n}

    @property
    def validations(self) -> dict[str, Rerun]:
        """The validation schemes, by the name of their folder."""
        schemes = {"studies": Rerun(kind="studies", count=len(self.pool))} if self.pool else {}
        schemes |= {name: rerun for name, rerun in self.controls.items() if name == "nested"}
        if self.holdout:
            schemes["holdout"] = Rerun(kind="holdout", holdout=self.holdout)
        return schemes | {f"external-{name}": Rerun(kind="external", external=name) for name in self.external}


def check_validation(cohorts: Mapping[str, Any]) -> None:
    """What one cohort's keys cannot tell. `cohorts` holds those with an outcome, by name."""
    for name, cohort in cohorts.items():
        if cohort.horizon and not cohort.outcome_type.timed:
            raise InputError(f"cohort {name}: horizon is a time, so it needs the cox family")
        for other in cohort.external:
            if other == name or other not in cohorts:
                known = ", ".join(key for key in cohorts if key != name) or "none"
                raise InputError(
                    f"cohort {name}: external must name another cohort with an outcome ({known}), not {other!r}"
                )
            if cohorts[other].family != cohort.family:
                raise InputError(
                    f"cohort {name} is {cohort.family}, but its external cohort {other} is {cohorts[other].family}"
                )
