"""The keys, the guarantee and the citation."""

from pydantic import Field

from survsieve.config.methods import NO_GUARANTEE, FitSettings, Method


class PlsFit(FitSettings):
    kind = "pls"
    fitter = "survsieve.selection.pls.fit:fit"
    splits: int = Field(10, ge=1, le=100_000, description="random splits, each of which casts one vote")
    train_share: float = Field(0.75, ge=0.2, le=0.95, description="share of the samples that a split fits")
    components: int = Field(5, ge=1, le=10, description="at most this many, chosen by leave-one-out error")
    vip_threshold: float = Field(0.5, gt=0, le=10, description="a split drops the features with a lower VIP")
    eliminate: bool = Field(False, description="refit and drop repeatedly; the test rows choose the round")
    scale: bool = Field(False, description="give every feature unit variance first")


class Pls(Method, PlsFit):
    chooser = "survsieve.selection.ranked_list:choose"
    phrase = "votes on variable importance in partial least squares"
    citation = (
        "Mehmood T, Liland KH, Snipen L, Sæbø S (2012). A review of variable selection methods in partial "
        "least squares regression. Chemometr Intell Lab Syst 118:62-69. doi:10.1016/j.chemolab.2012.07.010"
    )
    fit_type = PlsFit
    families = ("gaussian", "binomial")

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "it keeps the features with more votes than average, even in pure noise."
