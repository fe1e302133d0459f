"""A pool's features: matched across the studies, and standardized within each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from survsieve.cohort.features import unique_names
from survsieve.cohort.genes import Genes, accessions_in, gather, has_form, match_cohorts
from survsieve.cohort.pool.member import Member
from survsieve.data import Bools, Floats, Ints

PARTIAL = "not in every study, so only tested on its own"


@dataclass(frozen=True)
class PooledFeatures:
    X: Floats  # NaN throughout a study that lacks the feature
    genes: Genes
    measured: Bools  # studies x features
    indicators: Bools  # 0 or 1 in every study, and left so
    sources: list[list[list[int]]]  # by study and feature: the member's columns


def matched_columns(members: Sequence[Member]) -> list[list[list[int]]]:
    """By study and pooled feature, the member's columns, in order of first appearance.

    Two features are linked if each finds the other. So one platform's probes stay apart, while a study that has a
    gene only once joins that gene's probes.
    """
    layouts = [(Genes.of(own.cohort), own.values_origin, own.cohort.preparation["scale"]) for own in members]
    starts = np.cumsum([0, *(member.cohort.data.p for member in members)])

    @cache
    def found(seeker: int, among: int) -> set[tuple[int, int]]:
        own, other = members[seeker], members[among]
        matches = match_cohorts(own.cohort, other.cohort, own.values_origin == other.values_origin)
        return {(column, match) for column, own in enumerate(matches) for match in own}

    links = []
    for first, second in combinations(range(len(members)), 2):
        one, other = layouts.index(layouts[first]), layouts.index(layouts[second])
        mutual = found(one, other) & {(match, column) for column, match in found(other, one)}
        links.append(np.array(list(mutual), np.int64).reshape(-1, 2) + starts[[first, second]])
    ends = np.vstack(links).T
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(starts[-1], starts[-1]))
    features, distinct = pd.factorize(connected_components(graph, directed=False)[1])
    sources: list[list[list[int]]] = [[[] for _ in distinct] for _ in members]
    for own, targets in zip(sources, np.split(features, starts[1:-1]), strict=True):
        for column, feature in enumerate(targets.tolist()):
            own[feature].append(column)
    return sources


def pooled_features(members: Sequence[Member], kept: Sequence[Bools], study: Ints) -> PooledFeatures:
    sources = matched_columns(members)
    genes = _named(members, sources)
    X, measured = np.empty((len(study), len(genes.ids))), np.empty((len(members), len(genes.ids)), bool)
    blocks = np.split(X, np.cumsum(np.bincount(study))[:-1])
    for place, (member, block) in enumerate(zip(members, blocks, strict=True)):
        block[:], measured[place] = gather(member.cohort.data.X[kept[place]], sources[place])
    indicators = ((X == 0) | (X == 1)).all(axis=0)
    for member, block, has in zip(members, blocks, measured, strict=True):
        varies = np.ptp(block, axis=0) > 0
        block -= np.where(indicators, 0, block.mean(axis=0))
        block /= np.where(indicators | ~varies, 1, block.std(axis=0, ddof=1))
        # A mutation that nobody in a study carries was measured there all the same.
        dropped = member.features[(member.features["reason"] == "constant") & (member.features["mean"] == 0)]
        has[:] = np.where(indicators, has | pd.Index(genes.ids).isin(dropped["input"]), varies)
        block[:, ~has] = np.nan
    return PooledFeatures(X, genes, measured, indicators, sources)


def _named(members: Sequence[Member], sources: list[list[list[int]]]) -> Genes:
    """By the id that all studies use, or else by the symbol, or else by the first id."""
    known = [Genes.of(member.cohort) for member in members]
    ids, symbols, accessions = [], [], []
    for columns in zip(*sources, strict=True):
        found = [(genes, column) for genes, own in zip(known, columns, strict=True) for column in own]
        names = list(dict.fromkeys(genes.ids[column] for genes, column in found))
        symbol = next(filter(None, (genes.symbols[column] for genes, column in found)), "")
        is_gene = len(names) > 1 and symbol and not has_form(names[0])
        ids.append(symbol if is_gene else names[0])
        symbols.append(symbol)
        accessions.append(
            " ".join(dict.fromkeys(accessions_in(genes, column) for genes, column in found)).strip()
        )
    return Genes(unique_names(ids), symbols, accessions)


def feature_account(members: Sequence[Member], features: PooledFeatures) -> pd.DataFrame:
    """A row per pooled feature, with its ids in each study; then those that no member kept."""
    studies, table = features.measured.sum(axis=0), pd.DataFrame({"input": features.genes.ids})
    table["symbol"], table["feature"] = features.genes.symbols, table["input"].where(studies > 0, "")
    table["included"] = studies > 0
    table["reason"] = np.select(
        [studies == len(members), studies > 0], ["", PARTIAL], "constant within each study"
    )
    table["studies"], used = studies, set[str]()
    for member, sources in zip(members, features.sources, strict=True):
        ids = member.cohort.data.feature_names.tolist()
        table[f"ids_in_{member.name}"] = ["; ".join(ids[column] for column in own) for own in sources]
        used.update(member.features.loc[member.features["included"], "input"])
    dropped = pd.concat([member.features for member in members])[["input", "symbol", "included", "reason"]]
    dropped = dropped[~dropped["input"].isin(used)].drop_duplicates("input").assign(studies=0)
    return pd.concat([table, dropped], ignore_index=True)
