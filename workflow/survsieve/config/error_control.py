"""Settings of the methods that control an error rate, and of their fits."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from survsieve.config.fits import Fit, PenaltySettings
from survsieve.config.methods import Method

Fdr = Annotated[float, Field(gt=0, lt=1, description="the target false discovery rate")]


class CrtFit(Fit):
    kind = "crt"
    fitter = "survsieve.selection.crt:fit"
    group_correlation: float = Field(
        0.8, ge=0.5, lt=1, description="features at least this correlated are also tested as a group"
    )


class Crt(Method, CrtFit):
    chooser = "survsieve.selection.q_values:choose_crt"
    fit_type = CrtFit
    fdr: Fdr = 0.1

    @property
    def guarantee(self) -> str:
        return (
            f"Aims for at most {100 * self.fdr:g}% false picks on average, where a pick is false if it tells "
            "nothing that the other features do not. This is measured in simulations, not proved."
        )


class PairsFit(Fit, PenaltySettings):
    kind = "pairs"
    fitter = "survsieve.selection.pairs:fit"
    n_lambdas: int = Field(25, ge=2, le=10_000, description="lambdas on the stability paths")
    pairs: int = Field(50, ge=2, le=500, description="complementary pairs of half-samples")
    reach: float | None = Field(
        None, ge=1, description="the paths end near this many features per half-sample; sqrt(2 p) if left out"
    )


class Cpss(Method, PairsFit):
    """Give two of size, threshold and bound. Those missing are filled in: bound first, then threshold."""

    chooser = "survsieve.selection.cpss:choose"
    fit_type = PairsFit
    size: float | None = Field(None, ge=1, description="features per half-sample")
    threshold: float | None = Field(
        None, gt=0.5, le=1, description="least selection frequency; 0.6 if needed"
    )
    bound: float | None = Field(None, gt=0, description="on the expected number of false picks; 1 if needed")
    assumption: Literal["none", "unimodal", "r-concave"] = Field(
        "unimodal", description="on the selection frequencies of null features; the last is the strongest"
    )

    @model_validator(mode="after")
    def _two_give_the_third(self) -> Self:
        if None not in (self.size, self.threshold, self.bound):
            raise ValueError("give two of size, threshold and bound; the third follows from them")
        return self

    @property
    def guarantee(self) -> str:
        shape = "" if self.assumption == "none" else f", if their selection frequencies are {self.assumption}"
        return (
            "Bounds the expected number, not the share, of picks among features that a half-sample selects no "
            f"more often than average{shape}."
        )


class Ipss(Method, PairsFit):
    chooser = "survsieve.selection.ipss:choose"
    fit_type = PairsFit
    fdr: Fdr = 0.1
    order: int = Field(2, ge=1, le=3, description="the power of 2 x frequency - 1 that is integrated")
    cutoff: float = Field(0.05, gt=0, description="the integral stops before its bound passes this")
    delta: float | None = Field(
        None,
        ge=0,
        le=2,
        description="lambdas weigh lambda^-delta; from the features' correlation if left out",
    )

    @property
    def guarantee(self) -> str:
        return (
            f"Aims for at most {100 * self.fdr:g}% false picks, from a bound on their expected number that "
            "assumes no null feature is selected more often than average. Correlated features can break it."
        )


class KnockoffFit(Fit, PenaltySettings):
    kind = "knockoff"
    fitter = "survsieve.selection.knockoffs:fit"
    draws: int = Field(
        1, ge=1, le=1000, description="sets of knockoffs; more than 1 derandomizes by e-values"
    )
    folds: int = Field(10, ge=3, le=1000, description="of the cross-validation that chooses lambda")


class Knockoff(Method, KnockoffFit):
    chooser = "survsieve.selection.knockoff_filter:choose"
    fit_type = KnockoffFit
    fdr: Fdr = 0.1

    @property
    def guarantee(self) -> str:
        return (
            f"At most {100 * self.fdr:g}% false picks on average if the features' joint law were known; here it "
            f"is estimated. It selects nothing, or at least {math.ceil(1 / self.fdr - 1e-9)} features."
        )
