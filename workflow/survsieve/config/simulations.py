"""Simulation studies and their scenarios."""

import itertools
import math
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from survsieve.config.base import Family, Name, Settings, Ties, parse, require_unique
from survsieve.config.methods import Methods
from survsieve.data.outcomes.families import FAMILIES

MAX_CELLS = 500_000_000  # n x p of one data set: 4 GB
MAX_SCENARIOS = 5_000  # of a study; Snakemake takes some milliseconds to plan each
PAPER_EFFECTS = (3.0, -1.5, 2.0, -3.0, 1.5, -2.0)

# Each imports (scenario, generator) -> n x p covariates.
DESIGNS = {
    "blocks": "survsieve.simulation.designs:blocks",
    "chain": "survsieve.simulation.designs:chain",
    "equicorrelated": "survsieve.simulation.designs:equicorrelated",
    "factors": "survsieve.simulation.designs:factors",
}


class Scenario(Settings):
    """Everything that decides a simulated data set. A study sets each key once, or varies it in its grid."""

    family: Family = Field("cox", description="of the outcome")
    n: int = Field(ge=2, description="samples")
    p: int | None = Field(None, ge=1, description="features; 1000 unless p_per_n or a cohort gives it")
    p_per_n: float | None = Field(None, gt=0, description="p as a multiple of n")
    design: str = Field("blocks", description=f"of the covariates: {', '.join(DESIGNS)}")
    rho: float = Field(
        0.0, gt=-1, lt=1, description="correlation of neighbours, of all pairs, or from factors"
    )
    block_size: int = Field(50, ge=1, description="features in each independent block")
    factors: int = Field(5, ge=1, le=1000, description="latent factors of the factors design")
    factor_effect: float = Field(0.0, description="factors design: the first factor's own effect")
    cohort: Name | None = Field(None, description="plant the effects in this cohort's real features")
    neighbour: float | None = Field(
        None, gt=0, lt=1, description="with a cohort: plant only in features that have one this correlated"
    )
    tail_df: float | None = Field(None, gt=2, description="Student t innovations in place of normal ones")
    rare: float = Field(
        0.0, ge=0, le=1, description="share of features that are 0/1, with 0.5 to 5% carriers"
    )
    coefficients: tuple[float, ...] | None = Field(
        None, description="the true effects; if left out, the six of Xu et al. (2018)"
    )
    q: int | None = Field(None, ge=0, description="instead: this many effects of alternating sign")
    effect: float = Field(2.0, gt=0, description="their size")
    spacing: int | None = Field(
        50, ge=1, description="positions from one true feature to the next; null: random"
    )
    noise: float | None = Field(
        None, ge=0, description="SD of an error in the predictor; 1 for gaussian, else 0"
    )
    L: float = Field(3.0, ge=1, description="censoring has mean U exp(-x'b), U uniform on [1, L]")
    censored: float | None = Field(None, ge=0, lt=1, description="instead: this share, independently of x")
    entry: float = Field(
        0.0, ge=0, le=1, description="share who enter late, at a time that a null feature predicts"
    )
    competing: float = Field(
        0.0, ge=0, lt=1, description="share lost to a competing cause, which three null features predict"
    )
    distinct_times: int | None = Field(None, ge=2, description="group the times into this many tied values")
    ties: Ties = Field("breslow", description="how the Cox likelihood treats tied times")
    batch: float = Field(0.0, ge=0, description="effect of a two-level batch, which also shifts the features")
    batch_known: Literal["hidden", "adjust", "strata"] = Field(
        "hidden", description="how methods are told of the batch"
    )

    @property
    def n_features(self) -> int:
        return self.p or (round(self.n * self.p_per_n) if self.p_per_n else 1000)

    @property
    def effects(self) -> tuple[float, ...]:
        if self.q is not None:
            return tuple(self.effect * (-1) ** position for position in range(self.q))
        return PAPER_EFFECTS if self.coefficients is None else self.coefficients

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.design not in DESIGNS:
            raise ValueError(f"unknown design {self.design!r}; the designs are {', '.join(DESIGNS)}")
        for first, second in (("p", "p_per_n"), ("q", "coefficients")):
            if getattr(self, first) is not None and getattr(self, second) is not None:
                raise ValueError(f"give {first} or {second}, not both")
        if self.cohort and (self.design != "blocks" or self.rho or self.tail_df or self.p_per_n):
            raise ValueError("a cohort brings its own covariates: leave out design, rho, tail_df and p_per_n")
        if self.factor_effect and self.design != "factors":
            raise ValueError("factor_effect belongs to the factors design")
        if self.neighbour and (not self.cohort or self.spacing):
            raise ValueError("neighbour needs a cohort, and spacing: null")
        if self.rho < 0 and self.design in ("equicorrelated", "factors"):
            raise ValueError(f"the {self.design} design needs rho of at least 0")
        timed_keys = self.censored is not None or self.distinct_times or self.entry or self.competing
        if timed_keys and not FAMILIES[self.family].timed:
            raise ValueError(
                f"censored and distinct_times do not apply to {self.family} outcomes, nor do entry and competing"
            )
        if self.n * self.n_features > MAX_CELLS:
            raise ValueError(f"n x p is above the limit of {MAX_CELLS:,} values")
        if (len(self.effects) - 1) * (self.spacing or 1) >= self.n_features:
            raise ValueError(
                f"{len(self.effects)} true features, {self.spacing or 1} apart, do not fit in p = {self.n_features}; "
                "lower spacing, or raise p"
            )
        return self


class Study(Settings):
    name: Name = Field(description="names the folder under results/simulations")
    replicates: int = Field(100, ge=1, le=1_000_000, description="data sets per scenario")
    methods: Methods | None = Field(None, description="replaces the top-level list for this study")
    grid: dict[str, list[Any]] = Field(min_length=1, description="lists of values for any of the keys below")
    shared: dict[str, Any] = Field(default_factory=dict)  # the scenario keys given beside the grid

    @model_validator(mode="before")
    @classmethod
    def _collect_scenario_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        shared = {key: value for key, value in values.items() if key in Scenario.model_fields}
        own = {key: value for key, value in values.items() if key not in shared}
        return own | {"shared": own.get("shared", {}) | shared}

    def layout_json(self) -> str:
        """The scenarios, with the grid's keys kept in their order."""
        return self.model_dump_json(include={"name", "grid", "shared"})

    @model_validator(mode="after")
    def _grid_is_valid(self) -> Self:
        for key, values in self.grid.items():
            if key in self.shared:
                raise ValueError(f"{key} is both in the grid and beside it")
            if not values or key == "coefficients":
                raise ValueError(f"grid.{key} must list at least one number or name")
        if math.prod(map(len, self.grid.values())) > MAX_SCENARIOS:
            raise ValueError(f"the grid is above the limit of {MAX_SCENARIOS:,} scenarios")
        self.scenarios  # noqa: B018 (building them checks them)
        return self

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        """By id, such as n100_rho0.5_L3."""
        cells = (
            dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values())
        )
        scenarios = [parse(Scenario, self.shared | cell) for cell in cells]
        ids = ["_".join(key + label(getattr(scenario, key)) for key in self.grid) for scenario in scenarios]
        require_unique(ids, "scenarios")
        return dict(zip(ids, scenarios, strict=True))


def label(value: object) -> str:
    """One spelling per value: 0 and 0.0 are the same scenario."""
    return f"{value + 0.0:.15g}" if isinstance(value, float) else "none" if value is None else str(value)
