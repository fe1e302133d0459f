"""The scan of a pool: each gene in all the studies that have it, and in each of them alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from survsieve.association.columns import interval_columns, q_values
from survsieve.association.genes.random_effects import random_effects
from survsieve.association.genes.scan import Scan, fit_genes, gene_effects, scan
from survsieve.association.genes.shrinkage import own_share
from survsieve.association.genes.store import PER_SD, UNTESTED
from survsieve.cohort.store import PartialFeatures, PreparedCohort
from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.outcomes.outcome import Labels

TOP_BY_STUDY = 6
TOGETHER, RANDOM = "all, one effect", "all, random effects"  # no study can have these names


def scan_pool(cohort: PreparedCohort, partial: PartialFeatures, seed: int) -> Scan:
    """The features of every study come first. Only they enter the test of any association at all."""
    data, studies, whole = cohort.data, cohort.studies, scan(cohort.data, seed, cohort.symbols)
    tables = [_with_studies(whole.table, data, studies)]
    for rows, columns in _groups(partial, studies):
        own = in_measured_studies(data, partial, columns)
        table = gene_effects(own, partial.symbols[columns]).set_axis(data.p + columns)
        tables.append(_with_studies(table, own, {name: within[rows] for name, within in studies.items()}))
    table = pd.concat(tables).sort_index()
    if len(tables) > 1:
        tested = table["note"] != UNTESTED
        table.loc[tested, "q_value"] = q_values(table.loc[tested, "p_value"].to_numpy())
        # No correlation with the other genes is known throughout, so each is shrunk by its own evidence.
        shrunk = table["effect"] * own_share(table["z"].to_numpy())
        table["shrunk_effect"] = table["shrunk_effect"].fillna(shrunk)
    return Scan(table, whole.p_value)


def _groups(partial: PartialFeatures, studies: dict[str, Bools]) -> Iterator[tuple[Bools, Ints]]:
    """Features that the same studies have, and those studies' samples."""
    measured = np.isfinite(partial.X[[rows.argmax() for rows in studies.values()]])
    groups = np.unique(measured, axis=1, return_inverse=True)[1].ravel()
    for group in np.unique(groups):
        columns = np.flatnonzero(groups == group)
        yield np.isfinite(partial.X[:, columns[0]]), columns


def in_measured_studies(data: Dataset, partial: PartialFeatures, columns: Ints) -> Dataset:
    """Features that the same studies have, on those studies' samples."""
    values = partial.X.take(columns, axis=1)
    return _on(replace(data, X=values, features=partial.ids[columns]), np.isfinite(values[:, 0]))


def _on(data: Dataset, rows: Bools) -> Dataset:
    part = data.take(rows)
    return replace(part, strata=np.unique(part.strata, return_inverse=True)[1])


def _with_studies(table: pd.DataFrame, data: Dataset, studies: dict[str, Bools]) -> pd.DataFrame:
    """Effects become per SD within a study, which is one unit of the pool's values."""
    labels, per_sd = data.outcome.labels, (table["per"] == PER_SD).to_numpy()
    spread = np.sqrt(np.einsum("ij,ij->j", data.X, data.X) / (data.n - 1))  # about their mean of 0
    scaled = table.columns.intersection(["effect", "se", "shrunk_effect"])
    table = table.assign(**{name: table[name] / np.where(per_sd, spread, 1) for name in scaled})
    effects, errors = np.full((2, len(studies), data.p), np.nan)
    unit = np.where(per_sd, 1, np.ptp(data.X, axis=0))
    for place, rows in enumerate(studies.values()):
        if rows.any() and data.outcome.take(rows).information:
            fits, shapes = fit_genes(_on(data, rows))
            effects[place], errors[place] = shapes.factor * unit * [fits.effect, fits.se]
    columns: dict[str, Floats | int] = {"samples": data.n, "studies": sum(map(np.any, studies.values()))}
    columns |= interval_columns(labels, table["effect"].to_numpy(), table["se"].to_numpy())
    combined = random_effects(effects, errors)
    columns |= combined | interval_columns(
        labels, combined["random_effect"], combined["random_se"], "random_"
    )
    for name, effect, se in zip(studies, effects, errors, strict=True):
        columns |= {f"effect_in_{name}": effect, f"se_in_{name}": se}
    return table.assign(**columns)


def by_study(genes: pd.DataFrame, studies: list[str], labels: Labels) -> pd.DataFrame:
    """For each `row` of the scan's table, a line per study and two for all of them, each under its `model`."""
    sources = {name: (f"effect_in_{name}", f"se_in_{name}") for name in studies}
    sources |= {TOGETHER: ("effect", "se"), RANDOM: ("random_effect", "random_se")}
    lines = [
        pd.DataFrame(
            {
                "row": genes.index,
                "model": model,
                "per": genes["per"].to_numpy(),
                "summary": model not in studies,
            }
            | interval_columns(labels, genes[effect].to_numpy(float), genes[se].to_numpy(float))
        )
        for model, (effect, se) in sources.items()
    ]
    return pd.concat(lines, ignore_index=True)
