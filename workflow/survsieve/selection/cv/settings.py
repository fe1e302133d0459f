"""The keys, the guarantee and the citation."""

from pydantic import Field

from survsieve.config.methods import FULL_GRID, NO_GUARANTEE, FitSettings, Method
from survsieve.config.penalties import PenaltySettings


class CvFit(FitSettings, PenaltySettings):
    kind = "cv"
    fitter = "survsieve.selection.cv.fit:fit"
    folds: int = Field(10, ge=3, le=1000, description="folds, stratified by event and stratum")
    full_grid: bool = Field(False, description=FULL_GRID)


class UntunedRidgeFit(FitSettings):
    kind = "ridge"
    fitter = "survsieve.selection.cv.untuned_ridge:fit"


class Cv(Method, CvFit):
    chooser = "survsieve.selection.cv.rules:minimum"
    phrase = "the cross-validation optimum"
    citation = (
        "Friedman J, Hastie T, Tibshirani R (2010). Regularization paths for generalized linear models via "
        "coordinate descent. J Stat Softw 33:1-22. doi:10.18637/jss.v033.i01"
    )
    fit_type = CvFit
    takes_ridge = True

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "lambda is tuned to predict, which usually admits many features by chance."


class CvOneSe(Cv):
    chooser = "survsieve.selection.cv.rules:one_standard_error"
    phrase = "cross-validation with the one-standard-error rule"


class Ridge(Cv):
    chooser = "survsieve.selection.cv.rules:ridge"
    tune: bool = Field(True, description="false skips the cross-validation, which cannot change the list")

    @property
    def fit(self) -> FitSettings:
        return super().fit if self.tune else UntunedRidgeFit()

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "ridge shrinks coefficients but keeps every feature that varies."


class Pcvl(Method, CvFit):
    chooser = "survsieve.selection.cv.rules:pcvl"
    phrase = "the penalized cross-validated log-likelihood"
    citation = (
        "Ternès N, Rotolo F, Michiels S (2016). Empirical extensions of the lasso penalty to reduce the false"
        " discovery rate in high-dimensional Cox regression models. Stat Med 35:2561-2573. "
        "doi:10.1002/sim.6927"
    )
    fit_type = CvFit

    @property
    def guarantee(self) -> str:
        return (
            NO_GUARANTEE
            + "it trades cross-validated fit against list length, and keeps fewer features than cv."
        )
