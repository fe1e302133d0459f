"""Keys of a penalty and its path."""

from typing import Literal, Self

from pydantic import Field, model_validator

from survsieve.config.base import Settings


class PenaltySettings(Settings):
    penalty: Literal["lasso", "ridge", "enet", "alasso", "scad", "mcp"] = Field(
        "lasso", description="what the coefficients cost; docs/methods/penalties.md gives the formulas"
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
