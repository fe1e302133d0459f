"""The nodes of a cohort's network: its genes and their nearest neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import find_column
from survsieve.cohort.store import PreparedCohort
from survsieve.config.networks import GeneKeys
from survsieve.data import Dataset
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tsv import read_table
from survsieve.networks.observations import observe, require_size

ASSOCIATED = 0.1  # the largest q-value of a gene that stands in for an empty list
VALUES_AT_ONCE = 2**22  # so that the whole matrix needs no copy


def _named(cohort: PreparedCohort, names: Sequence[str]) -> list[int]:
    """An id gives its feature; a symbol, in any letter case, gives every feature of that gene."""
    by_id = {feature: [j] for j, feature in enumerate(cohort.data.feature_names.tolist())}
    by_symbol: dict[str, list[int]] = {}
    for j, symbols in enumerate(cohort.symbols.tolist()):
        for symbol in filter(None, symbols.split("///")):
            by_symbol.setdefault(symbol.strip().casefold(), []).append(j)
    found = {name: by_id.get(name) or by_symbol.get(name.casefold(), []) for name in names}
    if unknown := [name for name, columns in found.items() if not columns]:
        raise InputError(f"the network's genes {listed(unknown)} are not among the cohort's ids or symbols")
    return list(dict.fromkeys(j for columns in found.values() for j in columns))


def _lists(lists: Mapping[str, str], associations: str | None) -> Iterator[tuple[list[str], str]]:
    """In order of preference, each with its strongest feature first."""
    for method, file in lists.items():
        yield read_table(file, ["feature"])["feature"].tolist(), f"{method} selects"
    if associations:
        table = read_table(associations, ["feature"])
        top = table[table["q_value"] <= ASSOCIATED].sort_values("p_value", kind="stable")
        yield top["feature"].tolist(), f"go with the outcome at a false discovery rate of {ASSOCIATED:g}"


def _genes(
    cohort: PreparedCohort, keys: GeneKeys, lists: Mapping[str, str], associations: str | None
) -> tuple[list[int], str]:
    """Their columns, and words for where they come from."""
    if keys.genes:
        return _named(cohort, keys.genes), "the listed genes"
    known = set(cohort.data.feature_names.tolist())  # a pool also tests genes that only some studies have
    for found, origin in _lists(lists, associations):
        if picks := [name for name in found if name in known]:
            part = (
                f"the first {keys.max_genes} of the {len(picks):,}" if len(picks) > keys.max_genes else "the"
            )
            return _named(cohort, picks[: keys.max_genes]), f"{part} genes that {origin}"
    return [], ""


def _neighbours(data: Dataset, genes: list[int], count: int) -> list[int]:
    if not genes or not count:
        return []
    own, step = observe(data.keep(np.array(genes))).Z, max(VALUES_AT_ONCE // data.n, 1)
    blocks = (replace(data, X=data.X[:, start : start + step]) for start in range(0, data.p, step))
    strength = np.hstack([np.abs(own.T @ observe(block).Z) for block in blocks])
    strength[:, genes] = 0
    nearest = np.argsort(-strength, axis=1, kind="stable")[:, :count]
    return list(dict.fromkeys(nearest[np.take_along_axis(strength, nearest, axis=1) > 0].tolist()))


def cohort_nodes(
    cohort: PreparedCohort,
    keys: GeneKeys,
    lists: Mapping[str, str],
    columns: Sequence[str],
    associations: str | None = None,
) -> tuple[PreparedCohort, pd.DataFrame]:
    """The cohort cut down to its nodes and the clinical `columns`, and a table of the nodes."""
    clinical = {name: cohort.clinical[find_column(cohort.clinical, name, "network")] for name in columns}
    genes, origin = _genes(cohort, keys, lists, associations)
    require_size(len(genes))
    data = observe(cohort.data.keep(np.array(genes, dtype=int)))
    constant = [j for j, scale in zip(genes, data.scale, strict=True) if not scale]
    genes = [j for j in genes if j not in constant]
    nodes = genes + _neighbours(cohort.data, genes, keys.neighbours)
    require_size(len(nodes))
    notes = [f"The nodes are {origin}." if origin else "No gene is selected, so the network is empty."]
    if len(nodes) > len(genes):
        notes.append(
            f"The other features most correlated with them, {keys.neighbours} for each, join as neighbours: "
            f"{len(nodes) - len(genes)} in all. Being chosen so, their links look stronger than they are."
        )
    if data.lost and nodes:
        notes.append("Strata and adjusters are regressed out first, so that a batch does not become edges.")
    if constant:
        notes.append(
            f"Left out, since nothing then remains of them: {listed(cohort.data.feature_names[constant])}."
        )
    kept = np.array(nodes, dtype=int)
    small = replace(
        cohort, data=cohort.data.keep(kept), symbols=cohort.symbols[kept], clinical=clinical, notes=notes
    )
    return small, node_table(small, ["gene"] * len(genes) + ["neighbour"] * (len(nodes) - len(genes)))


def node_table(nodes: PreparedCohort, roles: Sequence[str]) -> pd.DataFrame:
    """Each node with the one that could best stand in for it."""
    names = nodes.data.feature_names
    table = pd.DataFrame(
        {"feature": names, "symbol": nodes.symbols, "role": roles, "nearest": "", "correlation": np.nan}
    )
    if len(names) > 1:
        correlation = observe(nodes.data).correlation
        nearest = (np.abs(correlation) - 2 * np.eye(len(names))).argmax(axis=1)
        table["nearest"], table["correlation"] = names[nearest], correlation[np.arange(len(names)), nearest]
    return table
