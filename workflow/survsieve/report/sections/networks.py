"""The report's section on a network: its nodes, its edges, and how far to trust them."""

import numpy as np
import pandas as pd

from survsieve.config.networks import ESTIMATORS, NetworkSettings
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.networks.result import symmetric
from survsieve.report.figures.networks import drawing, heat_map
from survsieve.report.section import Section, number

MAX_DRAWN_NODES = 60
MAX_DRAWN_EDGES = 150


def _labels(nodes: pd.DataFrame) -> dict[str, str]:
    """Symbols where known; the probes of one gene are told apart by their ids."""
    shared = nodes["symbol"].duplicated(keep=False)
    return {
        feature: (f"{symbol} {feature}" if repeated else symbol) if symbol else feature
        for feature, symbol, repeated in zip(nodes["feature"], nodes["symbol"], shared, strict=True)
    }


def _read_pairs(file: str, nodes: pd.DataFrame) -> pd.DataFrame:
    pairs, labels = read_table(file, ["source", "target"]), _labels(nodes)
    return pairs.assign(source=pairs["source"].map(labels), target=pairs["target"].map(labels))


def add_nodes(section: Section, nodes: pd.DataFrame, notes: list[str]) -> None:
    section.heading("Network")
    section.text(" ".join(notes))
    if len(nodes) == 1:
        section.text(f"{nodes['feature'][0]} is the only node, so there are no edges.")
    if len(nodes) > 1:
        labels = _labels(nodes)
        table = nodes.assign(feature=nodes["feature"].map(labels), nearest=nodes["nearest"].map(labels))
        caption = (
            "Each node and the one most correlated with it. Near 1 or -1, either can stand for the other."
        )
        section.table(table.drop(columns="symbol"), caption, folded=True)


def add_estimate(
    section: Section,
    nodes: pd.DataFrame,
    name: str,
    pairs_file: str,
    facts_file: str,
    settings: NetworkSettings,
) -> None:
    if len(nodes) < 2:
        return
    kind, pairs, facts = ESTIMATORS[name], _read_pairs(pairs_file, nodes), read_json(facts_file)
    edges = pairs[pairs["edge"]].sort_values("weight", key=np.abs, ascending=False, kind="stable")
    finding = (
        f"The {name} network of {len(nodes):,} features has {len(edges):,} edge{'s' * (len(edges) != 1)}"
    )
    if "q_value" in edges and settings.fdr:
        finding += f" at a false discovery rate of {settings.fdr:g}"
    if "stability" in edges and len(edges):
        stable = (edges["stability"] >= 0.9).sum()
        finding += (
            f", of which {stable:,} return in at least 90% of {settings.bootstrap:,} bootstrap resamples"
        )
    section.finding(f"{finding}.")
    settled = [
        f"{key.replace('_', ' ').capitalize()}: {number(value)}." for key, value in facts["settled"].items()
    ]
    section.text(" ".join([f"{finding}.", kind.meaning, *settled, *facts["cautions"]]))
    _add_drawing(section, nodes, name, pairs, edges.index.to_numpy())
    weights, correlation = (
        symmetric(pairs[key].to_numpy(float), len(nodes)) for key in ("weight", "correlation")
    )
    figure = heat_map(weights, correlation, list(_labels(nodes).values()), kind)
    section.figure(figure, f"heat_map_{name}", f"{name}: all pairs, with correlated features side by side.")
    if len(edges):
        caption = f"{name}: the edges, strongest first. weight is the {kind.weight}."
        if "stability" in edges:
            caption += (
                " stability is the share of resamples with the edge; it is not the chance that it is real."
            )
        section.table(edges.drop(columns="edge"), caption, folded=True)


def _add_drawing(
    section: Section, nodes: pd.DataFrame, name: str, pairs: pd.DataFrame, ranked: np.ndarray
) -> None:
    """`ranked` holds the rows of `pairs` that are edges, the strongest first."""
    p, kind = len(nodes), ESTIMATORS[name]
    ends = np.column_stack(np.triu_indices(p, 1))[ranked]
    shown = np.sort(pd.unique(np.concatenate([ends.ravel(), np.arange(p)]))[:MAX_DRAWN_NODES])
    drawn = ranked[np.isin(ends, shown).all(axis=1)][:MAX_DRAWN_EDGES]
    weight = np.zeros(len(pairs))
    weight[drawn] = pairs["weight"].to_numpy()[drawn]
    fragile = pairs["stability"].to_numpy() < 0.5 if "stability" in pairs else np.zeros(len(pairs))
    labels, block = np.array(list(_labels(nodes).values())), np.ix_(shown, shown)
    figure = drawing(
        symmetric(weight, p)[block],
        symmetric(fragile, p)[block],
        labels[shown].tolist(),
        nodes["role"].iloc[shown].tolist(),
        kind,
    )
    caption = f"{name}: the width of an edge is its {kind.weight}."
    if len(drawn) < len(ranked) or len(shown) < p:
        caption += (
            f" Drawn are the {len(drawn)} strongest edges among {len(shown)} nodes; the files have all."
        )
    section.figure(figure, f"network_{name}", caption)


def add_comparison(section: Section, nodes: pd.DataFrame, file: str, settings: NetworkSettings) -> None:
    pairs, level = _read_pairs(file, nodes), settings.fdr or 0.05
    if len(pairs):
        section.finding(
            f"Between the two groups of {settings.groups}, {(pairs['q_value'] <= level).sum():,} of {len(pairs):,} "
            f"{ESTIMATORS[settings.compare].weight}s differ at a false discovery rate of {level:g}."
        )
        unit = f"one Fisher z per value of {settings.subjects}" if settings.subjects else "Fisher's z"
        caption = (
            f"The groups of {settings.groups} compared by {unit}; low and high bound the difference in z."
        )
        section.table(pairs, caption, folded=True)


def add_clustering(section: Section, nodes: pd.DataFrame, file: str) -> None:
    test = read_json(file)
    if "refused" in test:
        section.text(f"Clustering was not judged: {test['refused']}.")
        return
    text = (
        f"The {test['edges']:,} strongest correlations have a clustering coefficient of {test['observed']:.2f}. "
        f"Random correlation matrices of the same mean and spread give {test['null_mean']:.2f} (95% of them "
        f"{test['null_low']:.2f} to {test['null_high']:.2f}); p = {test['p_value']:.2g} for an excess."
    )
    if (nodes["role"] == "neighbour").any():
        text += " Neighbours were added for their correlation, which itself adds clustering."
    section.finding(text)
    section.text(
        f"{text} A random graph would give about {test['random_graph']:.2f}, but is the wrong yardstick: two "
        "features that both correlate strongly with a third must correlate with each other."
    )
