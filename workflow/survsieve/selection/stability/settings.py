"""The keys, the guarantee and the citation."""

from typing import Literal, Self

from pydantic import Field, model_validator

from survsieve.config.methods import Fdr, FitSettings, Method
from survsieve.config.penalties import PenaltySettings


class StabilityFit(FitSettings, PenaltySettings):
    kind = "subsamples"
    fitter = "survsieve.selection.stability.subsamples:fit"
    subsamples: int = Field(100, ge=2, le=100_000, description="random half-samples")
    weakness: float = Field(
        1.0, gt=0, le=1, description="a random half of the features is scaled by this; lol uses 0.5"
    )
    size: float | None = Field(None, ge=1, description="features per subsample; sqrt(0.8 p) if left out")


class Stability(Method, StabilityFit):
    chooser = "survsieve.selection.stability.rule:choose"
    phrase = "stability selection"
    citation = (
        "Meinshausen N, Bühlmann P (2010). Stability selection. J R Stat Soc B 72:417-473. "
        "doi:10.1111/j.1467-9868.2010.00740.x"
    )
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


class PairsFit(FitSettings, PenaltySettings):
    kind = "pairs"
    fitter = "survsieve.selection.stability.pairs:fit"
    n_lambdas: int = Field(25, ge=2, le=10_000, description="lambdas on the stability paths")
    pairs: int = Field(50, ge=2, le=500, description="complementary pairs of half-samples")
    reach: float | None = Field(
        None, ge=1, description="the paths end near this many features per half-sample; sqrt(2 p) if left out"
    )


class Cpss(Method, PairsFit):
    """Give two of size, threshold and bound. Those missing are filled in: bound first, then threshold."""

    chooser = "survsieve.selection.stability.cpss:choose"
    phrase = "complementary pairs stability selection"
    citation = (
        "Shah RD, Samworth RJ (2013). Variable selection with error control: another look at stability "
        "selection. J R Stat Soc B 75:55-80. doi:10.1111/j.1467-9868.2011.01034.x"
    )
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
    chooser = "survsieve.selection.stability.ipss:choose"
    phrase = "integrated path stability selection"
    citation = (
        "Melikechi O, Miller JW (2025). Integrated path stability selection. J Am Stat Assoc. "
        "doi:10.1080/01621459.2025.2525589"
    )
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
