"""Clinical columns as validation needs them: a held-out group, and covariates coded alike in two cohorts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import counted, find_column
from survsieve.config.cohorts import folded
from survsieve.config.evidence import Holdout
from survsieve.data import Bools, Floats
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


def _numbers(values: pd.Series) -> Floats:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float)
    if (np.isfinite(numbers) != values.notna()).any():
        raise InputError(f"external: {values.name} holds numbers in this cohort, but there {counted(values)}")
    return numbers


def _indicator(values: pd.Series, level: str, known: pd.Series) -> Floats:
    return np.where(values.isin(known.dropna()), values == level, np.nan)


def covariates(own: Clinical, names: Sequence[str], other: Clinical | None = None) -> list[Floats]:
    """Coded columns for the samples of `other` (by default of `own`), with the levels of `own`.

    A missing value, or a level that `own` lacks, is NaN.
    """
    coded = []
    for name in names:
        known = column(own, name, "clinical_model")
        values = known if other is None else column(other, name, "clinical_model, in the external cohort")
        levels = sorted(known.dropna().unique())
        if len(levels) < 2:
            raise InputError(f"clinical_model: {name} does not vary among the samples")
        if not any(isinstance(value, str) for value in own[find_column(own, name, "clinical_model")]):
            coded.append(_numbers(values))
        elif len(levels) > MAX_LEVELS:
            raise InputError(
                f"clinical_model: {name} is neither numbers nor up to {MAX_LEVELS} categories. List any word "
                f"that means missing under missing. Its values are {counted(known)}"
            )
        else:
            coded += [_indicator(values, level, known) for level in levels[1:]]
    return coded


def source_of(adjuster: str, clinical: Clinical) -> tuple[str, str | None]:
    """The column and, for an indicator, the level behind the name of an adjuster."""
    if adjuster in clinical:
        return adjuster, None
    name = max((name for name in clinical if adjuster.startswith(f"{name}: ")), key=len)
    return name, adjuster.removeprefix(f"{name}: ")


def external_adjuster(adjuster: str, own: Clinical, other: Clinical) -> Floats:
    """One of a cohort's adjusters, for the samples of an external cohort."""
    name, level = source_of(adjuster, own)
    values = column(other, name, "adjust, in the external cohort")
    return (
        _numbers(values) if level is None else _indicator(values, folded(level), column(own, name, "adjust"))
    )
