"""The members' clinical columns as one table, and the pool's adjusters and strata."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from survsieve.cohort.clinical import counted, find_column, has_column
from survsieve.cohort.pool.member import Member
from survsieve.cohort.prepare import with_embedded_outcome
from survsieve.config.cohorts import Cohort
from survsieve.config.preparation import STUDY
from survsieve.data.covariates import folded
from survsieve.errors import InputError

OTHER_UNIT = 5  # the ratio of two studies' medians, where their values do not overlap


def joined_columns(members: Sequence[Member], settings: Cohort) -> pd.DataFrame:
    """Columns of one name are one column, as are values that differ only in case. Outcome columns are left out."""
    named = (*settings.adjust, *settings.strata[1:], *settings.clinical_model, settings.treatment)
    spelling: dict[str, str] = {STUDY: f"{STUDY} (as given)"}
    tables = []
    for member in members:
        table, own = (
            pd.DataFrame(member.cohort.clinical, dtype=object),
            with_embedded_outcome(member.settings),
        )
        outcome = [name for name in (*own.outcome_columns, own.entry) if name and has_column(table, name)]
        table = table.drop(columns=[find_column(table, name, "the outcome") for name in outcome])
        found = [name for name in named if name and name != STUDY and has_column(table, name)]
        table = table.rename(columns={find_column(table, name, member.name): name for name in found})
        spelling |= {folded(name): name for name in found}
        table.columns = pd.Index([spelling.setdefault(folded(name), name) for name in table.columns])
        table = table.loc[:, ~table.columns.duplicated()]
        tables.append(pd.concat([pd.Series(member.name, table.index, object, STUDY), table], axis=1))
    whole, codes = pd.concat(tables, ignore_index=True), set(map(folded, settings.categorical))
    return pd.DataFrame({name: _alike(cells, folded(str(name)) in codes) for name, cells in whole.items()})


def _alike(cells: pd.Series, are_codes: bool) -> pd.Series:
    """Numbers, unless some study has text."""
    values = cells.dropna().unique()
    if not are_codes and not any(isinstance(value, str) for value in values):
        return cells.astype(float)
    spelling: dict[str, str] = {}
    texts = {value: value if isinstance(value, str) else f"{value:.15g}" for value in values}
    return cells.map(
        {value: spelling.setdefault(folded(text), text) for value, text in texts.items()}
    ).astype(object)


def studies_without(
    clinical: pd.DataFrame, members: Sequence[Member], settings: Cohort
) -> dict[str, list[str]]:
    """For each adjuster, the studies that cannot be adjusted for it. Only a member's own adjuster may have any."""
    members_own = {folded(name) for member in members for name in member.settings.adjust}
    lacking = {}
    for key, names in (("adjust", settings.adjust), ("strata", settings.strata)):
        for name in names:
            known = (
                clinical[find_column(clinical, name, key)].notna().groupby(clinical[STUDY], sort=False).mean()
            )
            absent = known.index[known < 0.5].tolist()
            if absent and (key == "strata" or folded(name) not in members_own):
                raise InputError(
                    f"{key}: {name!r} is unknown for most patients of {', '.join(absent)}. Give the column one name "
                    "in all studies, or list it only in the members that have it"
                )
            lacking[name] = absent
    return lacking


def require_one_coding(clinical: pd.DataFrame, name: str) -> None:
    """One coefficient serves all studies, so they must share their words and their unit."""
    cells = clinical[find_column(clinical, name, "the pool")].dropna()
    studies = {study: own for study, own in cells.groupby(clinical[STUDY], sort=False) if own.nunique() > 1}
    for (first, one), (second, other) in combinations(studies.items(), 2):
        if cells.dtype == object:
            ones, others = set(one), set(other)
            # M and F in one study, and male and female in another; or a stray word among ages.
            differ = ones.isdisjoint(others) or min(one.nunique(), other.nunique()) > 20
            seen = f"{counted(one, 4)} in {first}, and {counted(other, 4)} in {second}"
        else:
            low, high = sorted((one, other), key=lambda values: values.abs().median())
            apart = high.abs().quantile(0.1) > low.abs().max()
            differ = apart and high.abs().median() > OTHER_UNIT * low.abs().median()
            differ |= cells.nunique() > 2 == one.nunique() == other.nunique() and set(one) != set(other)
            seen = f"{one.min():g} to {one.max():g} in {first}, and {other.min():g} to {other.max():g} in {second}"
        if differ:
            raise InputError(
                f"the studies do not write {name!r} alike: it holds {seen}. Use the same words or unit in both, and "
                "list any word that means unknown under the member's missing"
            )


def filled_adjusters(clinical: pd.DataFrame, settings: Cohort) -> pd.DataFrame:
    """A study that lacks an adjuster gets one value throughout, which its own baseline absorbs."""
    columns = {name: clinical[name] for name in settings.adjust}
    return pd.DataFrame(
        {
            name: own.fillna(own.dropna().sort_values().iloc[own.count() // 2])
            for name, own in columns.items()
        },
        clinical.index,
    )
