"""Clinical columns as validation needs them: a held-out group, and covariates coded alike in two cohorts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import counted, find_column
from survsieve.config.evidence import Holdout
from survsieve.data import Bools, Floats
from survsieve.data.covariates import Covariate, folded
from survsieve.errors import InputError

Clinical = Mapping[str, Sequence[Any]]
MAX_LEVELS = 12


def column(clinical: Clinical, name: str, key: str) -> pd.Series:
    """Values as comparable text, and NaN where missing. `key` is the config key that names the column."""
    values = pd.Series(clinical[find_column(clinical, name, key)], dtype=object, name=name)
    return values.map(lambda value: folded(str(value)), na_action="ignore")


def held_out(clinical: Clinical, holdout: Holdout) -> tuple[Bools, Bools]:
    """The training and the held-out samples. One whose group is unknown is in neither."""
    values = column(clinical, holdout.column, "holdout")
    for wanted in holdout.value:
        if not (values == folded(wanted)).any():
            raise InputError(f"holdout: no sample has {holdout.column} {wanted!r}; found: {counted(values)}")
    test = values.isin(map(folded, holdout.value)).to_numpy()
    train = values.notna().to_numpy() & ~test
    if not train.any():
        raise InputError(f"holdout: every sample with a known {holdout.column} is held out")
    return train, test


def clinical_covariate(clinical: Clinical, name: str) -> Covariate:
    """A column of the clinical model, coded as these samples teach."""
    found = find_column(clinical, name, "clinical_model")
    covariate, values = Covariate.of(name, clinical[found]), column(clinical, name, "clinical_model")
    if values.nunique() < 2:
        raise InputError(f"clinical_model: {name} does not vary among the samples")
    if len(covariate.levels) > MAX_LEVELS:
        raise InputError(
            f"clinical_model: {name} is neither numbers nor up to {MAX_LEVELS} categories. List any word "
            f"that means missing under missing. Its values are {counted(values)}"
        )
    return covariate


def encode(covariates: Sequence[Covariate], clinical: Clinical, key: str) -> Floats:
    """The columns for the samples of any cohort."""
    coded = [own.encode(clinical[find_column(clinical, own.name, key)]) for own in covariates]
    return np.hstack([np.empty((len(next(iter(clinical.values()))), 0)), *coded])
