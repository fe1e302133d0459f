"""One gene up close: the numbers behind its curves and its page."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from survsieve.association.genes.scan import gene_effects
from survsieve.association.genes.studies import by_study, in_measured_studies
from survsieve.association.within_strata import upper_half
from survsieve.cohort.store import PartialFeatures, PreparedCohort
from survsieve.data import Bools, Dataset
from survsieve.data.outcomes.survival import Survival
from survsieve.errors import InputError
from survsieve.io.files import listed

TOP_CURVES, PERIODS = 3, 3


@dataclass(frozen=True)
class Profile:
    models: pd.DataFrame  # a row of the scan's table per `model`
    groups: pd.DataFrame  # each group's curve; without follow-up, its `observed` mean with `low` and `high`
    periods: pd.DataFrame  # a row of the scan's table per period of follow-up, from `start` to `end`


def find_gene(table: pd.DataFrame, wanted: str) -> list[int]:
    """The rows with that id, or else with that symbol, the strongest first. `_` stands for a slash."""
    names = [(row, feature) for row, feature in table["feature"].items()]
    symbols = [
        (row, one.strip())
        for row, symbol in table["symbol"].items()
        for one in {symbol, *symbol.split("///")}
    ]
    exact = [row for row, feature in names if feature == wanted]
    by_id, by_symbol = (
        [row for row, name in pairs if _plain(name) == _plain(wanted)] for pairs in (names, symbols)
    )
    # An id that is itself a symbol must not hide the gene's other features.
    if rows := {*(exact or by_id), *by_symbol}:
        return table.loc[sorted(rows), "p_value"].sort_values(kind="stable").index.tolist()
    known = {_plain(name): name for _, name in names + symbols if name}
    longer = sorted((name for name in known if name.startswith(_plain(wanted))), key=len)[:3]
    near = [known[name] for name in dict.fromkeys(longer + get_close_matches(_plain(wanted), known, 5))]
    raise InputError(
        f"the cohort has no gene {wanted!r}; "
        + (
            f"near names are {listed(near)}"
            if near
            else f"its names look like {listed(list(known.values())[-3:])}"
        )
        + ". associations.tsv lists them all, and features.tsv those that preparation dropped"
    )


def _plain(name: str) -> str:
    return re.sub(r"[/\\]", "_", name.strip().casefold())


def halves(gene: Dataset) -> dict[str, Bools]:
    """The samples at each of two values, or else below and above their stratum's median."""
    values = gene.X[:, 0]
    if len(levels := np.unique(values)) == 2:
        return {f"value {level:.3g}": values == level for level in levels}
    high = upper_half(np.unique(values, return_inverse=True)[1].astype(float), gene.strata)
    return {name: rows for name, rows in (("lower half", ~high), ("upper half", high)) if rows.any()}


def group_summaries(gene: Dataset) -> pd.DataFrame:
    parts = []
    for name, rows in halves(gene).items():
        outcome = gene.outcome.take(rows)
        if isinstance(outcome, Survival):
            part = outcome.curve()
        else:
            part = pd.DataFrame(
                [(*outcome.observed(np.nan), rows.sum())], columns=["observed", "low", "high", "samples"]
            )
        parts.append(part.assign(group=name))
    return pd.concat(parts)


def top_curves(data: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    """Of the genes with the smallest P-values, each under its `row` of the table. Empty without follow-up."""
    rows = table["p_value"].head(data.p).nsmallest(TOP_CURVES).index if data.outcome.timed else []
    parts = [group_summaries(data.keep(np.array([row]))).assign(row=row) for row in rows]
    return pd.concat(parts) if parts else pd.DataFrame(columns=["row", "group"])


def profile(data: Dataset, row: int) -> Profile:
    gene = data.keep(np.array([row]))
    models = {"alone": replace(gene, adjust=gene.adjust[:, :0], strata=0 * gene.strata, covariates=())}
    if gene.adjust.size or np.ptp(gene.strata):
        models["adjusted" if gene.adjust.size else "stratified"] = gene
    table = pd.concat([gene_effects(model).assign(model=name) for name, model in models.items()])
    return Profile(table, group_summaries(gene), _periods(gene))


def pool_profile(cohort: PreparedCohort, partial: PartialFeatures, gene: pd.DataFrame) -> Profile:
    """Of one row of the scan's table, in the studies that have the gene; its models are those studies."""
    data, row = cohort.data, int(gene.index[0])
    if row >= data.p:
        data, row = in_measured_studies(data, partial, np.array([row - data.p])), 0
    return replace(profile(data, row), models=by_study(gene, list(cohort.studies), data.outcome.labels))


def _periods(gene: Dataset) -> pd.DataFrame:
    """Each holds a third of the events. Every sample stays, so that the SD does; those not at risk add nothing."""
    outcome, parts = gene.outcome, []
    if not isinstance(outcome, Survival):
        return pd.DataFrame()
    ends = np.unique(
        np.quantile(outcome.y[outcome.event], np.arange(1, PERIODS + 1) / PERIODS, method="lower")
    )
    for start, end in zip([-1, *ends], ends, strict=False):
        within = replace(outcome, event=outcome.event & (start < outcome.y) & (outcome.y <= end))
        parts.append(gene_effects(replace(gene, outcome=within)).assign(start=max(start, 0), end=end))
    return pd.concat(parts)
