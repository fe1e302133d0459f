"""The keys that decide what data set a cohort becomes."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from survsieve.config.base import Family, Settings, Texts, Ties, listed
from survsieve.data import Outcome
from survsieve.data.covariates import folded
from survsieve.data.outcomes.families import FAMILIES

STUDY = "study"  # a pool's clinical column that names each patient's member


def require_apart(first: Texts, second: Texts, names: str) -> None:
    if both := sorted(set(map(folded, first)) & set(map(folded, second))):
        raise ValueError(f"{both[0]!r} is listed under both {names}")


class Status(Settings):
    column: str = Field(description="the clinical column that says how follow-up ended")
    event: Texts = Field(min_length=1, description="its values that mean the event happened")
    censored: Texts = Field(description="its values that mean it had not happened")
    competing: Texts = Field(
        default=(), description="its values for another event, which rules out the first"
    )

    @model_validator(mode="after")
    def _apart(self) -> Self:
        require_apart(self.event, self.censored, "event and censored")
        require_apart(self.event + self.censored, self.competing, "competing and event or censored")
        return self


class Dates(Settings):
    start: str = Field(description="the clinical column of dates on which follow-up began")
    end: Texts = Field(
        min_length=1, description="that of dates on which it ended; of several, the first with a value"
    )


class FeatureColumns(Settings):
    first: str | None = Field(None, description="the first column that is a feature")
    last: str | None = Field(None, description="the last one; if left out, the table's last column")
    pattern: str | None = Field(
        None, description="instead: a regular expression found in the features' names"
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.pattern) == bool(self.first) or (self.pattern and self.last):
            raise ValueError("give first and last, or pattern")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"the pattern is not a regular expression: {error}") from None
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
    cbioportal: str | None = Field(None, description="a cBioPortal study: its folder or its archive")
    gdc: str | None = Field(
        None,
        description="a folder or archive of GDC's STAR count files; the sample sheet is in it, or under clinical",
    )
    expression: str | None = Field(
        None,
        description="a table of values, a MAF or an .h5ad file; beside geo, it replaces GEO's values; beside "
        "cbioportal, it names one of the study's profiles",
    )
    features: FeatureColumns | None = Field(
        None,
        description="where expression also holds the clinical columns: which of its columns are features",
    )
    clinical: Texts = Field(
        (), description="one or more tables of samples or patients; they add to a source's own columns"
    )
    sheet: str | None = Field(None, description="the sheet to read in a workbook that has several")
    id_column: str | None = Field(
        None,
        description="the clinical column of sample ids; if left out, the one that matches the expression",
    )
    samples_in: Literal["rows", "columns"] | None = Field(
        None, description="of the expression table; if left out, wherever the clinical ids are found"
    )
    scale: Literal["auto", "linear", "log", "counts", "none"] = Field(
        "auto",
        description="linear gets log2, counts TMM log-CPM; log and none stay; auto decides by the values",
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
    patient: str | None = Field(
        None, description="the clinical column that says whose sample it is; TCGA barcodes need none"
    )
    time: str | tuple[str, ...] | Dates | None = Field(
        None,
        description="the clinical column of follow-up times; of several, the first with a value; or two dates",
    )
    time_unit: str | None = Field(
        None, max_length=30, description="such as months; if left out, what the time column's name says"
    )
    entry: str | None = Field(
        None, description="the clinical column of times from which patients were at risk"
    )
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
    def time_columns(self) -> tuple[str, ...]:
        if isinstance(self.time, Dates):
            return self.time.start, *self.time.end
        return (self.time,) if isinstance(self.time, str) else self.time or ()

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        named = (*self.time_columns, *(key.column for key in (self.status, self.outcome) if key))
        return tuple(filter(None, named))

    @field_validator("outcome", mode="before")
    @classmethod
    def _a_name_is_a_column(cls, value: Any) -> Any:
        return {"column": value} if isinstance(value, str) else value

    @field_validator("time", mode="before")
    @classmethod
    def _two_dates(cls, value: Any) -> Any:
        if isinstance(value, dict) and value.keys() != {"start", "end"}:
            raise ValueError("two dates are given as {start: diagnosed, end: last_seen}")
        return value

    @field_validator("subset", mode="before")
    @classmethod
    def _labels_are_text(cls, value: Any) -> Any:
        for labels in value.values() if isinstance(value, dict) else ():
            if any(isinstance(label, float) and label % 1 for label in listed(labels)):
                raise ValueError("YAML reads 1.10 as 1.1; put such labels in quotes")
        return value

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
