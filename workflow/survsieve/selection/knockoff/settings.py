"""The keys, the guarantee and the citation."""

import math

from pydantic import Field

from survsieve.config.methods import Fdr, FitSettings, Method
from survsieve.config.penalties import PenaltySettings


class KnockoffFit(FitSettings, PenaltySettings):
    kind = "knockoff"
    fitter = "survsieve.selection.knockoff.fit:fit"
    draws: int = Field(
        1, ge=1, le=1000, description="sets of knockoffs; more than 1 derandomizes by e-values"
    )
    folds: int = Field(10, ge=3, le=1000, description="of the cross-validation that chooses lambda")


class Knockoff(Method, KnockoffFit):
    chooser = "survsieve.selection.knockoff.rule:choose"
    phrase = "model-X knockoffs with an estimated covariance"
    citation = (
        "Candès E, Fan Y, Janson L, Lv J (2018). Panning for gold: model-X knockoffs for high dimensional "
        "controlled variable selection. J R Stat Soc B 80:551-577. doi:10.1111/rssb.12265"
    )
    fit_type = KnockoffFit
    fdr: Fdr = 0.1

    @property
    def guarantee(self) -> str:
        return (
            f"At most {100 * self.fdr:g}% false picks on average if the features' joint law were known; here it "
            f"is estimated. It selects nothing, or at least {math.ceil(1 / self.fdr - 1e-9)} features."
        )
