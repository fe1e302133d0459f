"""Settings of the selection methods, and the registry that names them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from survsieve.config.base import Name, Settings, parse, require_unique
from survsieve.config.fits import BudgetFit, CriterionFit, CvFit, Fit, PlsFit, StabilityFit, UntunedRidgeFit
from survsieve.errors import InputError
from survsieve.lookup import resolve

NO_GUARANTEE = "No control of false discoveries: "


class Method(Settings):
    """A subclass also inherits from the `Fit` that it reads."""

    name: Name = Field(
        description="names the method's files and its lines in figures; the method if left out"
    )
    method: str = Field(description="the method that this entry is a variant of")
    chooser: ClassVar[str]  # imports (arrays, settings) -> Choice
    fit_type: ClassVar[type[Fit]]
    families: ClassVar[tuple[str, ...]] = ("cox", "gaussian", "binomial")

    @property
    def fit(self) -> Fit:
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
        if getattr(self, "penalty", None) == "ridge" and not isinstance(self, Cv):
            raise ValueError(f"{self.method} is not defined for the ridge penalty, which keeps every feature")
        return self


class Cv(Method, CvFit):
    chooser = "survsieve.selection.cv_rules:minimum"
    fit_type = CvFit

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "lambda is tuned to predict, which usually admits many features by chance."


class CvOneSe(Cv):
    chooser = "survsieve.selection.cv_rules:one_standard_error"


class Ridge(Cv):
    chooser = "survsieve.selection.listed:ridge"
    tune: bool = Field(True, description="false skips the cross-validation, which cannot change the list")

    @property
    def fit(self) -> Fit:
        return super().fit if self.tune else UntunedRidgeFit()

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "ridge shrinks coefficients but keeps every feature that varies."


class Pcvl(Method, CvFit):
    chooser = "survsieve.selection.cv_rules:pcvl"
    fit_type = CvFit

    @property
    def guarantee(self) -> str:
        return (
            NO_GUARANTEE
            + "it trades cross-validated fit against list length, and keeps fewer features than cv."
        )


class Ebic(Method, CriterionFit):
    chooser = "survsieve.selection.ebic:choose"
    fit_type = CriterionFit
    gamma: float | None = Field(1.0, ge=0, le=2, description="null: 1 - ln n / (2 ln p), rounded up")
    refit: bool = Field(False, description="score the unpenalized refit of each model")

    @property
    def fit(self) -> Fit:
        """The early stop is made for the named rules; a gamma of the user's own may favour larger models."""
        return (
            super().fit
            if self.gamma is None or self.gamma >= 1
            else super().fit.model_copy(update={"full_grid": True})
        )

    @property
    def guarantee(self) -> str:
        return "Finds the true sparse model as the sample grows without limit; no error rate at a given size."


class Stability(Method, StabilityFit):
    chooser = "survsieve.selection.stability:choose"
    fit_type = StabilityFit
    threshold: float = Field(
        0.6, gt=0.5, le=1, description="the share of half-samples that must select a feature"
    )

    @property
    def guarantee(self) -> str:
        return (
            "Bounds the expected number of false picks, not their share, and only if null features are "
            "exchangeable; at the default size and a threshold of 0.6 that bound is 4."
        )


class Budget(Method, BudgetFit):
    chooser = "survsieve.selection.listed:choose"
    fit_type = BudgetFit
    families = ("gaussian", "binomial")

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "nothing is tuned, and the length of the list depends on the units of the data."


class Pls(Method, PlsFit):
    chooser = "survsieve.selection.listed:choose"
    fit_type = PlsFit
    families = ("gaussian", "binomial")

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "it keeps the features with more votes than average, even in pure noise."


@dataclass(frozen=True)
class Entry:
    settings: str  # imports the method's `Method` class
    colour: str  # the same in every figure
    fixed: dict[str, Any] = field(default_factory=dict)  # what the name stands for


_HERE = "survsieve.config.methods"
# Colours come from the colour-blind-safe palettes of Okabe and Ito and of Paul Tol.
METHODS = {
    "cv": Entry(f"{_HERE}:Cv", "#E69F00"),
    "cv_1se": Entry(f"{_HERE}:CvOneSe", "#DDCC77"),
    "pcvl": Entry(f"{_HERE}:Pcvl", "#CC79A7"),
    "ebic": Entry(f"{_HERE}:Ebic", "#0072B2"),
    "ebic_g2": Entry(f"{_HERE}:Ebic", "#56B4E9", {"gamma": None}),
    "ebic_refit": Entry(f"{_HERE}:Ebic", "#332288", {"refit": True}),
    "stability": Entry(f"{_HERE}:Stability", "#009E73"),
    "cpss": Entry("survsieve.config.error_control:Cpss", "#117733"),
    "ipss": Entry("survsieve.config.error_control:Ipss", "#999933"),
    "knockoff": Entry("survsieve.config.error_control:Knockoff", "#000000"),
    "crt": Entry("survsieve.config.error_control:Crt", "#D55E00"),
    "lasso": Entry(f"{_HERE}:Cv", "#E69F00", {"penalty": "lasso"}),
    "ridge": Entry(f"{_HERE}:Ridge", "#888888", {"penalty": "ridge"}),
    "enet": Entry(f"{_HERE}:Cv", "#44AA99", {"penalty": "enet"}),
    "alasso": Entry(f"{_HERE}:Cv", "#AA4499", {"penalty": "alasso"}),
    "scad": Entry(f"{_HERE}:Cv", "#6699CC", {"penalty": "scad"}),
    "mcp": Entry(f"{_HERE}:Cv", "#661100", {"penalty": "mcp"}),
    "enet_budget": Entry(f"{_HERE}:Budget", "#004488", {"penalty": "enet"}),
    "alasso_budget": Entry(f"{_HERE}:Budget", "#EE6677", {"penalty": "alasso"}),
    "pls": Entry(f"{_HERE}:Pls", "#997700"),
}


def parse_method(value: Any) -> Method:
    """From a method's name, or from a mapping of `method`, its settings and optionally a `name` of its own."""
    if isinstance(value, Method):
        return value
    given = dict(value) if isinstance(value, dict) else {"method": value}
    method = given.setdefault("method", given.get("name"))
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"unknown method {method!r}; the methods are {', '.join(METHODS)}")
    entry = METHODS[method]
    for key, fixed in entry.fixed.items():
        if given.setdefault(key, fixed) != fixed:
            raise InputError(f"method {method} fixes {key}, so it cannot be {given[key]!r}")
    settings: type[Method] = resolve(entry.settings)
    if "penalty" in given and "penalty" not in settings.model_fields:
        raise InputError(f"method {method} takes no penalty, so it is not defined for {given['penalty']}")
    return parse(settings, {"name": method, **given})


def _distinct(methods: list[Method]) -> list[Method]:
    require_unique((method.name for method in methods), "methods")
    return methods


Methods = Annotated[
    list[Annotated[Method, BeforeValidator(parse_method)]], Field(min_length=1), AfterValidator(_distinct)
]


def methods_json(methods: Iterable[Method]) -> str:
    return f"[{', '.join(method.as_json() for method in methods)}]"


def load_methods(text: str) -> list[Method]:
    """Undo `methods_json`."""
    return [parse_method(values) for values in json.loads(text)]
