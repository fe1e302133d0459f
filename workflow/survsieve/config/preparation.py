"""The keys that decide what data set a cohort becomes."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from survsieve.config.base import Family, Settings, Texts, Ties
from survsieve.data import Outcome
from survsieve.data.covariates import folded
from survsieve.data.outcomes.families import FAMILIES


def require_apart(first: Texts, second: Texts, names: str) -> None:
    if both := sorted(set(map(folded, first)) & set(map(folded, second))):
        raise ValueError(f"{both[0]!r} is listed under both {names}")


class Status(Settings):
    column: str = Field(description="the clinical column that says how follow-up ended")
    event: Texts = Field(min_length=1, description="its values that mean the event happened")
    censored: Texts = Field(description="its values that mean it had not happened")

    @model_validator(mode="after")
    def _apart(self) -> Self:
        require_apart(self.event, self.censored, "event and censored")
        return self


class Response(Settings):
    column: str = Field(description="the clinical column that holds the response")
    case: Texts = Field(("1",), min_length=1, description="binomial: the values coded 1")
    control: Texts = Field(("0",), min_length=1, description="binomial: the values coded 0")

    @model_validator(mode="after")
    def _apart(self) -> Self:
        require_apart(self.case, self.control, "case and control")
        return self


class SourceKeys(Settings):
    """Where a cohort's values come from."""

    embedded: Literal["gse10846"] | None = Field(None, description="the cohort that ships with survsieve")
    geo: Annotated[str, StringConstraints(pattern=r"^GSE[1-9]\d{0,8}$")] | None = Field(
        None, description="a GEO series, such as GSE10846"
    )
    platform: Annotated[str, StringConstraints(pattern=r"^GPL[1-9]\d{0,8}$")] | None = Field(
        None, description="the GEO platform, where a series has several"
    )
    expression: str | None = Field(
        None, description="a table of values; beside geo, it replaces GEO's values"
    )
    clinical: str | None = Field(
        None, description="a table with a row per sample; beside geo, it adds columns"
    )
    id_column: str | None = Field(
        None,
        description="the clinical column of sample ids; if left out, the one that matches the expression",
    )
    samples_in: Literal["rows", "columns"] | None = Field(
        None, description="of the expression table; if left out, wherever the clinical ids are found"
    )
    scale: Literal["auto", "linear", "log"] = Field(
        "auto",
        description="linear values get log2, log values are used as they are; auto decides by their range",
    )

    @field_validator("geo", "platform", mode="before")
    @classmethod
    def _upper_case(cls, value: Any) -> Any:
        return value.strip().upper() if isinstance(value, str) else value

    @property
    def series(self) -> str:
        """The series and platform, as GEO's file names join them."""
        return "-".join(filter(None, (self.geo, self.platform)))


class SampleKeys(Settings):
    """The outcome, the covariates, and who is included."""

    family: Family = Field("cox", description="cox takes time and status; gaussian and binomial take outcome")
    ties: Ties = Field("breslow", description="how the Cox likelihood treats tied times")
    time: str | None = Field(None, description="the clinical column of follow-up times")
    status: Status | None = Field(None, description="how follow-up ended; an unlisted value is an error")
    outcome: Response | None = Field(None, description="a column's name, or {column, case, control}")
    adjust: Texts = Field((), description="clinical columns that are always in the model, never penalized")
    strata: Texts = Field((), description="clinical columns whose groups each get their own baseline")
    categorical: Texts = Field((), description="clinical columns whose numbers are codes, not amounts")
    missing: Texts = Field((), description="clinical values that mean missing, besides NA and the like")
    subset: dict[str, Texts] = Field(
        {}, description="keep only samples with these values: {column: [values]}"
    )
    drop_time_zero: bool = Field(False, description="exclude samples whose follow-up time is 0")

    @property
    def outcome_type(self) -> type[Outcome]:
        return FAMILIES[self.family]

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        named = (self.time, *(key.column for key in (self.status, self.outcome) if key))
        return tuple(filter(None, named))

    @field_validator("outcome", mode="before")
    @classmethod
    def _a_name_is_a_column(cls, value: Any) -> Any:
        return {"column": value} if isinstance(value, str) else value

    @field_validator("status", mode="before")
    @classmethod
    def _never_guessed(cls, value: Any) -> Any:
        if isinstance(value, str):
            raise ValueError(f"list its values, as in {{column: {value}, event: [dead], censored: [alive]}}")
        return value


class FeatureKeys(Settings):
    """From probes to the features that methods see. No step looks at the outcome."""

    annotation: str | None = Field(
        None, description="a GEO platform file, or a table of ids and symbols; none skips GEO's annotation"
    )
    collapse: Literal["none", "highest_mean", "highest_variance", "average"] = Field(
        "none", description="several probes of one gene: keep all, keep one, or average them"
    )
    multi_gene: Literal["keep", "first", "drop"] = Field(
        "keep", description="a probe of several genes: name it by all, by the first, or drop it"
    )
    drop_unannotated: bool = Field(
        False, description="drop features without a symbol, such as control probes"
    )
    max_missing: float = Field(
        0.2, ge=0, lt=1, description="drop features missing in a larger share; other gaps get the median"
    )
    min_mean: float | None = Field(None, description="drop features with a lower mean, on the log scale")
    min_sd: float | None = Field(None, gt=0, description="drop features with a lower standard deviation")
    top_variance: int | None = Field(
        None, ge=1, description="keep only this many features, the most variable"
    )


class Preparation(FeatureKeys, SampleKeys, SourceKeys):
    """The keys that decide what data set a cohort becomes."""
