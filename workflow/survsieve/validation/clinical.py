"""Clinical columns as validation needs them: a held-out group, and covariates coded alike in two cohorts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from survsieve.config.evidence import Holdout
from survsieve.data import Bools, Floats
from survsieve.errors import InputError

Clinical = Mapping[str, Sequence[Any]]
MAX_LEVELS = 12


def _key(value: Any) -> str:
    """Spellings of one value agree: 'II ' and 'ii'; 2, 2.0 and '2'."""
    text = str(value).strip().casefold()
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text


def column(clinical: Clinical, name: str, owner: str = "the cohort") -> pd.Series:
    """Values as comparable text, and NaN where missing."""
    found = [name] if name in clinical else [known for known in clinical if _key(known) == _key(name)]
    if not found:
        raise InputError(f"{owner} has no clinical column {name!r}; its columns are {', '.join(clinical)}")
    return pd.Series(clinical[found[0]], dtype=object).map(_key, na_action="ignore")


def _listed(values: pd.Series) -> str:
    levels = sorted(values.dropna().unique())
    return ", ".join(levels[:MAX_LEVELS]) + (" and more" if len(levels) > MAX_LEVELS else "")


def held_out(clinical: Clinical, holdout: Holdout) -> tuple[Bools, Bools]:
    """The training and the held-out samples. One whose group is unknown is in neither."""
    values = column(clinical, holdout.column)
    for wanted in holdout.value:
        if not (values == _key(wanted)).any():
            raise InputError(f"holdout: no sample has {holdout.column} {wanted!r}; found: {_listed(values)}")
    test = values.isin(map(_key, holdout.value)).to_numpy()
    train = values.notna().to_numpy() & ~test
    if not train.any():
        raise InputError(f"holdout: every sample with a known {holdout.column} is held out")
    return train, test


def _numbers(values: pd.Series) -> Floats | None:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float)
    return numbers if (np.isfinite(numbers) == values.notna()).all() else None


def _external_numbers(values: pd.Series, name: str) -> Floats:
    numbers = _numbers(values)
    if numbers is None:
        raise InputError(f"{name} holds numbers in this cohort, but text in the external: {_listed(values)}")
    return numbers


def _indicator(values: pd.Series, level: str, known: pd.Series) -> Floats:
    return np.where(values.isin(known.dropna()), values == level, np.nan)


def covariates(own: Clinical, names: Sequence[str], other: Clinical | None = None) -> list[Floats]:
    """Coded columns for the samples of `other` (by default of `own`), with the levels of `own`.

    A missing value, or a level that `own` lacks, is NaN.
    """
    coded = []
    for name in names:
        known = column(own, name)
        values = known if other is None else column(other, name, "the external cohort")
        levels = sorted(known.dropna().unique())
        if len(levels) < 2:
            raise InputError(f"clinical_model: {name} does not vary among the samples")
        if _numbers(known) is not None:
            coded.append(_external_numbers(values, name))
        elif len(levels) > MAX_LEVELS:
            raise InputError(
                f"clinical_model: {name} is neither numbers nor up to {MAX_LEVELS} categories: {_listed(known)}"
            )
        else:
            coded += [_indicator(values, level, known) for level in levels[1:]]
    return coded


def source_of(adjuster: str, clinical: Clinical) -> tuple[str, str | None]:
    """The column and, for an indicator, the level behind the name of an adjuster."""
    for name in sorted(clinical, key=len, reverse=True):
        if adjuster.casefold() == name.casefold():
            return name, None
        if adjuster.casefold().startswith(f"{name.casefold()}: "):
            return name, adjuster[len(name) + 2 :]
    return adjuster, None


def external_adjuster(adjuster: str, own: Clinical, other: Clinical) -> Floats:
    """One of a cohort's adjusters, for the samples of an external cohort."""
    name, level = source_of(adjuster, own)
    values = column(other, name, "the external cohort")
    if level is None:
        return _external_numbers(values, name)
    return _indicator(values, _key(level), column(own, name))
