"""A prepared cohort, as the jobs after preparation read it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Dataset
from survsieve.job import atomic

_ARRAYS = ("X", "y", "event", "adjust", "strata", "features")


@dataclass(frozen=True)
class PreparedCohort:
    data: Dataset  # the included samples and the kept features
    samples: NDArray[np.str_]
    symbols: NDArray[np.str_]  # per feature; empty where unknown
    clinical: dict[str, list[Any]]  # every clinical column, per included sample; None where missing
    notes: list[str]  # sentences on the source and on what preparation did, with counts


def save_cohort(file: str | Path, cohort: PreparedCohort) -> None:
    data = cohort.data
    facts = {"family": data.family, "ties": data.ties, "adjusters": data.adjusters}
    facts_json = json.dumps(facts | {"clinical": cohort.clinical, "notes": cohort.notes})
    arrays: dict[str, Any] = {name: getattr(data, name) for name in _ARRAYS}
    arrays["features"] = data.feature_names
    with atomic(file) as partial, partial.open("wb") as handle:
        np.savez(handle, samples=cohort.samples, symbols=cohort.symbols, facts=facts_json.encode(), **arrays)


def load_cohort(file: str | Path) -> PreparedCohort:
    with np.load(file) as stored:
        facts = json.loads(stored["facts"].item())
        arrays = {name: stored[name] for name in _ARRAYS}
        data = Dataset(
            **arrays, family=facts["family"], ties=facts["ties"], adjusters=tuple(facts["adjusters"])
        )
        return PreparedCohort(data, stored["samples"], stored["symbols"], facts["clinical"], facts["notes"])


def load_names(file: str | Path) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
    """Feature ids and symbols, without reading the matrix."""
    with np.load(file) as stored:
        return stored["features"], stored["symbols"]
