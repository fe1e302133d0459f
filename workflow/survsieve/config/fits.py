"""Settings of the fits that selection methods share."""

import hashlib
import json
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from survsieve.config.base import Settings
from survsieve.lookup import resolve

FULL_GRID = "also solve the lambdas that no rule would choose"


class PenaltySettings(Settings):
    penalty: Literal["lasso", "ridge", "enet", "alasso", "scad", "mcp"] = Field(
        "lasso", description="what the coefficients cost; docs/penalties.md gives the formulas"
    )
    l1_ratio: float | None = Field(
        None, ge=0.01, le=1, description="enet only: 1 is the lasso; 0.5 if left out"
    )
    concavity: float | None = Field(None, gt=1, description="gamma of scad (3.7) and mcp (3)")
    adaptive_power: float = Field(1.0, gt=0, le=4, description="alasso: the exponent of the weights")
    n_lambdas: int = Field(100, ge=2, le=10_000, description="points of the lambda grid")
    lambda_min_ratio: float | None = Field(
        None, gt=0, lt=1, description="the grid's last lambda over its first; 0.01 if n < p, else 1e-4"
    )

    @model_validator(mode="after")
    def _settings_fit_the_penalty(self) -> Self:
        if self.l1_ratio is not None and self.penalty != "enet":
            raise ValueError(f"l1_ratio belongs to the enet penalty, not to {self.penalty}")
        if self.concavity is not None and self.penalty not in ("scad", "mcp"):
            raise ValueError(f"concavity belongs to the scad and mcp penalties, not to {self.penalty}")
        if self.adaptive_power != 1 and self.penalty != "alasso":
            raise ValueError(f"adaptive_power belongs to the alasso penalty, not to {self.penalty}")
        if self.penalty == "scad" and self.concavity is not None and self.concavity <= 2:
            raise ValueError("scad needs a concavity above 2")
        return self

    @property
    def mixing(self) -> float:
        """glmnet's alpha."""
        return {"ridge": 0.0, "enet": self.l1_ratio or 0.5}.get(self.penalty, 1.0)


class PathSettings(PenaltySettings):
    tolerance: float = Field(5e-5, ge=1e-10, le=1e-4, description="on the optimality conditions, of lambda")


class Fit(Settings):
    """The costly part of a method. Methods whose fit settings are equal share one fit."""

    kind: ClassVar[str]  # names the fit's file and seeds its resampling
    fitter: ClassVar[str]  # imports (data, settings, generator) -> arrays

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


def load_fit_settings(described: str) -> Fit:
    target, values = json.loads(described)
    return resolve(target)(**values)


class CvFit(Fit, PenaltySettings):
    kind = "cv"
    fitter = "survsieve.selection.cross_validation:fit"
    folds: int = Field(10, ge=3, le=1000, description="folds, stratified by event and stratum")
    full_grid: bool = Field(False, description=FULL_GRID)


class CriterionFit(Fit, PenaltySettings):
    kind = "criterion"
    fitter = "survsieve.selection.criterion:fit"
    full_grid: bool = Field(False, description=FULL_GRID)


class StabilityFit(Fit, PenaltySettings):
    kind = "subsamples"
    fitter = "survsieve.selection.subsamples:fit"
    subsamples: int = Field(100, ge=2, le=100_000, description="random half-samples")
    weakness: float = Field(0.5, gt=0, le=1, description="a random half of the features is scaled by this")
    size: float | None = Field(None, ge=1, description="features per subsample; sqrt(0.8 p) if left out")


class UntunedRidgeFit(Fit):
    kind = "ridge"
    fitter = "survsieve.selection.untuned_ridge:fit"


class BudgetFit(Fit):
    kind = "budget"
    fitter = "survsieve.selection.budget:fit"
    penalty: Literal["enet", "alasso"] = Field("enet", description="fixed by the method's name")
    budget: float = Field(2.5, gt=0, description="the value of the penalty, on the scale of R's msgps")
    max_size: int = Field(300, ge=1, description="the path ends at this many features, budget spent or not")


class PlsFit(Fit):
    kind = "pls"
    fitter = "survsieve.selection.pls:fit"
    splits: int = Field(10, ge=1, le=100_000, description="random splits, each of which casts one vote")
    train_share: float = Field(0.75, ge=0.2, le=0.95, description="share of the samples that a split fits")
    components: int = Field(5, ge=1, le=10, description="at most this many, chosen by leave-one-out error")
    vip_threshold: float = Field(0.5, gt=0, le=10, description="a split drops the features with a lower VIP")
    eliminate: bool = Field(False, description="refit and drop repeatedly; the test rows choose the round")
    scale: bool = Field(False, description="give every feature unit variance first")
