"""The table that papers print: each list refitted and starred. Beside it, the stars that noise earns."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from survsieve.cohort.store import PreparedCohort
from survsieve.config.penalties import PenaltySettings
from survsieve.data import Dataset, Floats, Ints
from survsieve.models.linalg.threads import one_thread
from survsieve.models.penalized import prepare
from survsieve.models.refit import Refitter
from survsieve.validation.evidence import agreement
from survsieve.validation.reruns import noise_data

NOISE_LISTS = 50
LEVELS = (0.05, 0.01, 0.001)
TILE = 2048
LASSO = PenaltySettings.model_validate({})


def wald_tests(refitter: Refitter, genes: Ints) -> pd.DataFrame | None:
    """Of the unpenalized joint model; None if it diverges."""
    fit, data = refitter.fit(genes), refitter.data
    if not fit.converged:
        return None
    coef, error = fit.coef[: len(genes)], fit.standard_error[: len(genes)]
    z = -np.abs(coef) / np.where(error > 0, error, np.inf)
    tail = stdtr(data.n - len(genes) - len(refitter.free), z) if data.outcome.has_variance else ndtr(z)
    return pd.DataFrame({"coef": coef, "se": error, "naive_p": 2 * tail})


def noise_stars(data: Dataset, sizes: Iterable[int], seed: int, draws: Iterable[int]) -> dict[int, list[int]]:
    """Per list length and permutation: how many of the lasso's first picks reach P < 0.05 when refitted."""
    earned: dict[int, list[int]] = {size: [] for size in sizes}
    for draw in draws if earned else ():
        noise = noise_data(data, seed, draw)
        model, refitter = prepare(noise, LASSO), Refitter(noise)
        problem = model.problem()
        path = problem.solve(model.grid(problem), max_size=max(earned))
        features, coef = path.compact()
        strength = np.abs(coef) * noise.X[:, features].std(axis=0)[:, None]
        for size, counts in earned.items():
            if (path.sizes >= size).any():
                strongest = np.argsort(-strength[:, np.argmax(path.sizes >= size)])[:size]
                if (tests := wald_tests(refitter, features[strongest])) is not None:
                    counts.append(int((tests["naive_p"] < LEVELS[0]).sum()))
    return earned


def mean_largest_correlation(X: Floats) -> float:
    """Each column's largest absolute correlation with another, averaged. Tiles avoid a p x p matrix."""
    varies = np.ptp(X, axis=0) > 0
    if varies.sum() < 2:
        return np.nan
    unit = (X - X.mean(axis=0)).T[varies].astype(np.float32)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    largest = np.zeros(len(unit))
    for first in range(0, len(unit), TILE):
        for second in range(first, len(unit), TILE):
            rows, columns = slice(first, first + TILE), slice(second, second + TILE)
            tile = np.abs(unit[rows] @ unit[columns].T)
            if first == second:
                np.fill_diagonal(tile, 0)
            largest[rows] = np.maximum(largest[rows], tile.max(axis=1))
            largest[columns] = np.maximum(largest[columns], tile.max(axis=0))
    return float(largest.mean())


def refit_tables(
    cohort: PreparedCohort,
    lists: Mapping[str, list[int]],
    seed: int,
    draws: Iterable[int] = range(NOISE_LISTS),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per method and gene, and a row per method."""
    data, genes, rows = cohort.data, [], []
    with one_thread():
        refitter = Refitter(data)
        short = {name: own for name, own in lists.items() if 0 < 2 * len(own) <= data.outcome.information}
        tests = {name: wald_tests(refitter, np.array(own)) for name, own in short.items()}
        noise = noise_stars(data, {len(own) for own in short.values()}, seed, draws)
        overall = mean_largest_correlation(data.X)
    for name, own in lists.items():
        row = {"method": name, "selected": len(own), "starred": 0 if not own else None, "status": "ok"}
        if (table := tests.get(name)) is not None:
            others = {other: members for other, members in lists.items() if other != name}
            genes.append(_gene_rows(cohort, own, table, others).assign(method=name))
            row["starred"] = int((table["naive_p"] < LEVELS[0]).sum())
            if earned := noise[len(own)]:
                row |= {"noise_lists": len(earned), "noise_starred": np.mean(earned)}
                row["noise_starred_se"] = pd.Series(earned).sem()
        elif own:
            row["status"] = "the refit diverges" if name in short else "too long to refit"
        row["mean_largest_correlation"] = (
            overall if len(own) == data.p else mean_largest_correlation(data.X[:, own])
        )
        row["mean_largest_correlation_all"] = overall
        rows.append(row | {f"shared_{other}": len({*own} & {*members}) for other, members in lists.items()})
    front = ["method", "selected", "starred", "noise_starred", "noise_starred_se", "noise_lists"]
    summary = pd.DataFrame(rows)
    summary = summary.reindex(columns=list(dict.fromkeys([*front, *summary])))
    listed = pd.concat(genes) if genes else pd.DataFrame(columns=["method", "feature", "symbol"])
    return listed[list(dict.fromkeys(["method", *listed]))], summary


def _gene_rows(
    cohort: PreparedCohort, own: list[int], tests: pd.DataFrame, others: Mapping[str, list[int]]
) -> pd.DataFrame:
    names = pd.DataFrame({"feature": cohort.data.feature_names[own], "symbol": cohort.symbols[own]})
    table = names.join(tests)
    if ratio := cohort.data.outcome.labels.ratio:
        table.insert(4, ratio, np.exp(tests["coef"]))
    table["stars"] = ["*" * sum(p < level for level in LEVELS) for p in tests["naive_p"]]
    return table.assign(also_selected_by=agreement(own, others))
