"""The keys, the guarantee and the citation."""

import numpy as np
from pydantic import Field

from survsieve.config.methods import Fdr, FitSettings, Method
from survsieve.data import Dataset


def has_tied_times(data: Dataset) -> bool:
    return data.outcome.timed and len(np.unique(data.y)) < data.n


class CrtFit(FitSettings):
    kind = "crt"
    fitter = "survsieve.selection.crt.fit:fit"
    group_correlation: float = Field(
        0.8, ge=0.5, lt=1, description="features at least this correlated are also tested as a group"
    )

    def uses_seed(self, data: Dataset) -> bool:
        return has_tied_times(data)


class Crt(Method, CrtFit):
    chooser = "survsieve.selection.crt.rule:choose"
    phrase = "a distilled conditional randomization test with an estimated feature distribution"
    citation = (
        "Liu M, Katsevich E, Janson L, Ramdas A (2022). Fast and powerful conditional randomization testing "
        "via distillation. Biometrika 109:277-293. doi:10.1093/biomet/asab039"
    )
    leads = finds_groups = True
    fit_type = CrtFit
    fdr: Fdr = 0.1

    @property
    def guarantee(self) -> str:
        return (
            f"Aims for at most {100 * self.fdr:g}% false picks on average, where a pick is false if it tells "
            "nothing that the other features do not. This is measured in simulations, not proved."
        )
