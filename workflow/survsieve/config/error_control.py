"""Settings of the methods that control an error rate, and of their fits."""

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
