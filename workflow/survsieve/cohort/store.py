"""A prepared cohort, as the jobs after preparation read it."""

import json
from dataclasses import astuple, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.config.preparation import STUDY
from survsieve.data import Bools, Dataset, Floats
from survsieve.data.covariates import Covariate
from survsieve.data.outcomes.families import FAMILIES
from survsieve.io.atomic import save_arrays


@dataclass(frozen=True)
class PreparedCohort:
    data: Dataset  # the included samples and the kept features
    samples: NDArray[np.str_]
    symbols: NDArray[np.str_]  # per feature; empty where unknown
    clinical: dict[str, list[Any]]  # every clinical column, per included sample; None where missing
    notes: list[str]  # sentences on the source and on what preparation did, with counts
    preparation: dict[str, Any] = field(default_factory=dict)  # as JSON: how new samples get this scale
    time_unit: str = ""  # such as months; empty if unknown

    @property
    def names(self) -> NDArray[np.str_]:
        """What a reader calls each feature: its symbol, or else its id."""
        return np.where(self.symbols != "", self.symbols, self.data.feature_names)

    @property
    def studies(self) -> dict[str, Bools]:
        """A pool's members, each with its samples; empty for any other cohort."""
        names = [study["name"] for study in self.preparation.get("studies", ())]
        return {name: np.array(self.clinical[STUDY]) == name for name in names}


@dataclass(frozen=True)
class PartialFeatures:
    """A pool's features that some of its studies lack. Only the gene-by-gene analysis reads them."""

    X: Floats  # NaN throughout those studies
    ids: NDArray[np.str_]
    symbols: NDArray[np.str_]


def save_cohort(file: str | Path, cohort: PreparedCohort, partial: PartialFeatures | None = None) -> None:
    data, outcome = cohort.data, cohort.data.outcome
    facts: dict[str, Any] = {"family": outcome.family, "clinical": cohort.clinical, "notes": cohort.notes}
    facts |= {"preparation": cohort.preparation, "time_unit": cohort.time_unit}
    facts["outcome"] = {name: value for name, value in vars(outcome).items() if name not in outcome.arrays}
    facts["covariates"] = [astuple(covariate) for covariate in data.covariates]
    arrays = {"X": data.X, "adjust": data.adjust, "strata": data.strata, "features": data.feature_names}
    arrays |= {"samples": cohort.samples, "symbols": cohort.symbols}
    arrays |= {f"partial_{name}": values for name, values in vars(partial).items()} if partial else {}
    save_arrays(file, facts=json.dumps(facts).encode(), **arrays, **outcome.arrays)


def load_cohort(file: str | Path) -> PreparedCohort:
    with np.load(file) as stored:
        facts = json.loads(stored["facts"].item())
        kind = FAMILIES[facts["family"]]
        outcome = kind(
            **{own.name: stored[own.name] for own in fields(kind) if own.name in stored}, **facts["outcome"]
        )
        covariates = tuple(
            Covariate(name, tuple(levels), tuple(map(tuple, merged)))
            for name, levels, merged in facts["covariates"]
        )
        data = Dataset(
            stored["X"], outcome, stored["adjust"], stored["strata"], stored["features"], covariates
        )
        told = (facts[name] for name in ("clinical", "notes", "preparation", "time_unit"))
        return PreparedCohort(data, stored["samples"], stored["symbols"], *told)


def load_partial(file: str | Path) -> PartialFeatures:
    with np.load(file) as stored:
        return PartialFeatures(*(stored[f"partial_{own.name}"] for own in fields(PartialFeatures)))


def load_names(file: str | Path) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
    """Feature ids and symbols, without reading the matrix."""
    with np.load(file) as stored:
        return stored["features"], stored["symbols"]
