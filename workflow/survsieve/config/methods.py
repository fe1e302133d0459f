"""What the settings of every selection method share. Each method's own keys are in its folder."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from survsieve.config.base import Name, Settings, require_unique
from survsieve.data import Dataset
from survsieve.data.outcomes.families import FAMILIES
from survsieve.errors import InputError
from survsieve.lookup import resolve

NO_GUARANTEE = "No control of false discoveries: "
FULL_GRID = "also solve the lambdas that no rule would choose"
Fdr = Annotated[float, Field(gt=0, lt=1, description="the target false discovery rate")]


class FitSettings(Settings):
    """The costly part of a method. Methods whose fit settings are equal share one fit."""

    kind: ClassVar[str]  # names the fit's file and seeds its resampling
    fitter: ClassVar[str]  # imports (data, settings, generator) -> Fit

    def uses_seed(self, data: Dataset) -> bool:
        """False only if every seed gives the same fit on these data, so that a rerun for seeds can be skipped."""
        return True

    def described(self) -> str:
        """JSON from which `load_fit_settings` rebuilds these settings in a job."""
        return json.dumps(
            [f"{type(self).__module__}:{type(self).__name__}", self.model_dump(mode="json")], sort_keys=True
        )

    @property
    def id(self) -> str:
        changed = self.model_dump_json(exclude_defaults=True)
        return (
            self.kind
            if changed == "{}"
            else f"{self.kind}-{hashlib.sha256(changed.encode()).hexdigest()[:8]}"
        )


def load_fit_settings(described: str) -> FitSettings:
    target, values = json.loads(described)
    return resolve(target)(**values)


class Method(Settings):
    """A subclass also inherits from the `FitSettings` of the fit that it reads."""

    name: Name = Field(
        description="names the method's files and its lines in figures; the method if left out"
    )
    method: str = Field(description="the method that this entry is a variant of")
    chooser: ClassVar[str]  # imports (fit, settings) -> Choice
    fit_type: ClassVar[type[FitSettings]]
    phrase: ClassVar[str]  # what the Methods text calls it
    citation: ClassVar[str] = ""
    families: ClassVar[tuple[str, ...]] = tuple(FAMILIES)
    leads: ClassVar[bool] = False  # the report shows its list first
    finds_groups: ClassVar[bool] = False
    takes_ridge: ClassVar[bool] = False

    @property
    def fit(self) -> FitSettings:
        return self.fit_type(**{key: getattr(self, key) for key in self.fit_type.model_fields})

    @property
    def guarantee(self) -> str:
        """What a reader may conclude from the list."""
        raise NotImplementedError

    def require_family(self, family: str) -> None:
        if family not in self.families:
            raise InputError(
                f"method {self.name} is defined for {' and '.join(self.families)} outcomes, not {family}"
            )

    @model_validator(mode="after")
    def _ridge_selects_nothing(self) -> Self:
        if getattr(self, "penalty", None) == "ridge" and not self.takes_ridge:
            raise ValueError(f"{self.method} is not defined for the ridge penalty, which keeps every feature")
        return self


def _parsed(value: Any) -> Method:
    return resolve("survsieve.selection.registry:parse_method")(value)


def _distinct(methods: list[Method]) -> list[Method]:
    require_unique((method.name for method in methods), "methods")
    return methods


Methods = Annotated[
    list[Annotated[Method, BeforeValidator(_parsed)]], Field(min_length=1), AfterValidator(_distinct)
]


def leading(methods: Sequence[Method]) -> Method:
    """The method whose list speaks for a cohort."""
    return next((method for method in methods if method.leads), methods[0])


def methods_json(methods: Iterable[Method]) -> str:
    return f"[{', '.join(method.as_json() for method in methods)}]"
