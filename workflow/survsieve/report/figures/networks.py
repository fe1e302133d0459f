"""A network as a drawing and as a heat map."""

import math
from collections.abc import Sequence

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, squareform

from survsieve.config.networks import Estimator
from survsieve.data import Floats
from survsieve.report.figures.style import panels

POSITIVE, NEGATIVE, UNSIGNED = "#B2182B", "#2166AC", "#5E3C99"
FILLS = {"gene": "#FFE08A", "neighbour": "white", "feature": "#F2F2F2"}
CELL = (1.25, 0.5)  # inches for one label
MAX_TICKS = 80


def _short(label: str) -> str:
    return label if len(label) <= 16 else f"{label[:9]}…{label[-6:]}"


def _positions(weights: Floats) -> Floats:
    """A layout by path length, with each node then moved to a cell of its own so that no labels overlap."""
    p, strength = len(weights), np.abs(weights) / (np.abs(weights).max() or 1)
    lengths = np.divide(1, np.sqrt(strength), out=np.zeros((p, p)), where=strength > 0)
    distance = nx.floyd_warshall_numpy(nx.from_numpy_array(lengths))
    distance = np.minimum(distance, 1.2 * distance[np.isfinite(distance)].max() + 1)
    layout = nx.kamada_kawai_layout(
        nx.empty_graph(p), dist={i: dict(enumerate(distance[i])) for i in range(p)}
    )
    columns = min(max(round(math.sqrt(1.1 * p)), 3), 7)
    row, column = np.divmod(np.arange(columns * math.ceil(2 * p / columns)), columns)
    cells = np.column_stack([column + row % 2 / 2, row]) * CELL
    wanted = np.array(list(layout.values()))
    # Ranks keep each node's order along both axes, and spread a dense core over the page.
    wanted = wanted.argsort(axis=0).argsort(axis=0) / (p - 1) * cells.max(axis=0)
    return cells[linear_sum_assignment(cdist(wanted, cells, "sqeuclidean"))[1]]


def _arcs(start: Floats, end: Floats) -> Floats:
    """Bent, so that an edge along a line of cells does not seem to touch the nodes between its ends."""
    along = np.linspace(0, 1, 20)[:, None]
    span = (end - start)[:, None]
    return start[:, None] + along * span + 0.4 * along * (1 - along) * span[..., ::-1] * (1, -1)


def drawing(
    weights: Floats, fragile: Floats, labels: Sequence[str], roles: Sequence[str], kind: Estimator
) -> Figure:
    """`weights` is zero except at the edges to draw; `fragile` marks those to dash."""
    places = _positions(weights)
    width, height = np.ptp(places, axis=0) + CELL
    figure, ((axes,),) = panels(1, 1, width=width - 0.4, height=height)
    first, second = np.nonzero(np.triu(weights))
    values, top = weights[first, second], np.abs(weights).max() or 1.0
    colours = np.where(values > 0, POSITIVE if kind.signed else UNSIGNED, NEGATIVE)
    dashed, share = fragile[first, second] > 0, np.abs(values) / top
    keys: list[Line2D | Patch] = []
    if len(values):
        arcs = LineCollection(
            list(_arcs(places[first], places[second])),
            colors=colours.tolist(),
            linewidths=0.5 + 4 * share,
            linestyles=["--" if dash else "-" for dash in dashed],
            alpha=0.35 + 0.55 * share,
        )
        axes.add_collection(arcs)
        for colour, sign in ((POSITIVE, 1), (UNSIGNED, 1), (NEGATIVE, -1)):
            if colour in colours:
                largest = np.abs(values[colours == colour]).max()
                keys.append(
                    Line2D([], [], color=colour, lw=0.5 + 4 * largest / top, label=f"{sign * largest:.2f}")
                )
    if dashed.any():
        keys.append(Line2D([], [], color="grey", linestyle="--", label="in under half of resamples"))
    for (x, y), label, role in zip(places, labels, roles, strict=True):
        box = {
            "boxstyle": "round,pad=0.25",
            "facecolor": FILLS[role],
            "edgecolor": "#555555",
            "linewidth": 0.6,
        }
        axes.text(x, y, _short(label), ha="center", va="center", fontsize=8, bbox=box)
    if "neighbour" in roles:
        keys += [
            Patch(facecolor=FILLS[role], edgecolor="#555555", label=role) for role in ("gene", "neighbour")
        ]
    if keys:
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    (left, bottom), (right, upper) = places.min(axis=0), places.max(axis=0)
    axes.set(xlim=(left - 0.65, right + 0.65), ylim=(bottom - 0.4, upper + 0.4))
    axes.set_axis_off()
    return figure


def heat_map(weights: Floats, correlation: Floats, labels: Sequence[str], kind: Estimator) -> Figure:
    """Correlations below the diagonal and weights above it, with correlated features side by side."""
    p = len(labels)
    order = leaves_list(linkage(squareform(1 - np.abs(correlation), checks=False), "average"))
    side = float(np.clip(0.13 * p + 2, 3.4, 8))
    figure, ((axes,),) = panels(1, 1, width=side + 0.8, height=side + 0.3)
    below, top = np.tri(p, k=-1, dtype=bool), np.abs(weights).max() or 1.0
    halves = (
        (weights, below.T, "RdBu_r" if kind.signed else "Purples", -top * kind.signed, top, "right"),
        (correlation, below, "RdBu_r", -1, 1, "bottom"),
    )
    for (matrix, half, colours, low, high, place), label in zip(
        halves, (f"above the diagonal: {kind.weight}", "below the diagonal: correlation"), strict=True
    ):
        shown = np.where(half, matrix[np.ix_(order, order)], np.nan)
        image = axes.imshow(shown, cmap=colours, vmin=low, vmax=high, interpolation="nearest")
        figure.colorbar(image, label=label, location=place, shrink=0.6, aspect=30, pad=0.02)
    axes.axline((0, 0), slope=1, color="#555555", linewidth=0.6)
    names = [_short(labels[j]) for j in order] if p <= MAX_TICKS else []
    size = min(8, 45 * side / p)
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=size)
    axes.set_yticks(range(len(names)), names, fontsize=size)
    axes.grid(False)
    return figure
