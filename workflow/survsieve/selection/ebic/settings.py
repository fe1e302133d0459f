"""The keys, the guarantee and the citation."""

from pydantic import Field

from survsieve.config.methods import FULL_GRID, FitSettings, Method
from survsieve.config.penalties import PenaltySettings
from survsieve.data import Dataset


class CriterionFit(FitSettings, PenaltySettings):
    kind = "criterion"
    fitter = "survsieve.selection.ebic.fit:fit"
    full_grid: bool = Field(False, description=FULL_GRID)

    def uses_seed(self, data: Dataset) -> bool:
        return False


class Ebic(Method, CriterionFit):
    chooser = "survsieve.selection.ebic.rule:choose"
    phrase = "the extended BIC"
    citation = (
        "Chen J, Chen Z (2008). Extended Bayesian information criteria for model selection with large model "
        "spaces. Biometrika 95:759-771. doi:10.1093/biomet/asn034"
    )
    fit_type = CriterionFit
    gamma: float | None = Field(1.0, ge=0, le=2, description="null: 1 - ln n / (2 ln p), rounded up")
    refit: bool = Field(False, description="score the unpenalized refit of each model")

    @property
    def fit(self) -> FitSettings:
        """The early stop is made for the named rules; a gamma of the user's own may favour larger models."""
        return (
            super().fit
            if self.gamma is None or self.gamma >= 1
            else super().fit.model_copy(update={"full_grid": True})
        )

    @property
    def guarantee(self) -> str:
        return "Finds the true sparse model as the sample grows without limit; no error rate at a given size."
