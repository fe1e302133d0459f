"""A scan's results as the report reads them, and a scan's setting in words. Loads no kernel."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from survsieve.cohort.store import PreparedCohort
from survsieve.data.outcomes.families import FAMILIES
from survsieve.data.outcomes.outcome import Labels
from survsieve.io.tsv import read_table

PER_SD, PER_LEVEL = "SD", "higher vs lower value"
SEPARATES, UNTESTED = "no finite estimate", "not testable"
ARMS = ("reference", "treated")  # they prefix the columns of each arm's effect


@dataclass(frozen=True)
class Setting:
    """What a reader must know of the models, without the cohort's matrix."""

    family: str
    model: str  # its name, with the keys of its references in braces
    samples: int
    information: int
    adjusters: list[str]
    stratified: bool
    delayed_entry: bool
    competing: bool
    time_unit: str
    studies: list[str]  # of a pool
    substrata: bool  # within those

    @classmethod
    def of(cls, cohort: PreparedCohort) -> Self:
        data, outcome = cohort.data, cohort.data.outcome
        return cls(
            outcome.family,
            outcome.labels.model.replace("{ties}", getattr(outcome, "ties", "").capitalize()),
            data.n,
            outcome.information,
            [covariate.name for covariate in data.covariates],
            bool(data.strata.min() < data.strata.max()),
            "entry" in outcome.arrays,
            "competing" in outcome.arrays,
            cohort.time_unit,
            list(cohort.studies),
            bool(data.strata.max() >= max(len(cohort.studies), 1)),
        )

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def labels(self) -> Labels:
        return FAMILIES[self.family].labels

    @property
    def timed(self) -> bool:
        return FAMILIES[self.family].timed


def read_genes(file: str | Path) -> pd.DataFrame:
    return read_table(file, ["feature", "symbol", "note", "test_note"])


def display_names(table: pd.DataFrame) -> pd.Series:
    """The symbol, or else the id; both where several of these rows share a symbol."""
    symbol, feature = table["symbol"].astype(str), table["feature"].astype(str)
    return symbol.mask(symbol.duplicated(keep=False), symbol + " (" + feature + ")").mask(
        symbol == "", feature
    )
