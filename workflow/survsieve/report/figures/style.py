"""One look for every figure, and one colour for each method."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from survsieve.config.methods import Method
from survsieve.selection.registry import METHODS

matplotlib.style.use(Path(__file__).with_name("style.mplstyle"))

GROUP_COLOURS = {"low": "#0072B2", "high": "#D55E00"}
REFERENCE: dict[str, Any] = {"color": "#777777", "linestyle": "--", "linewidth": 0.9}
MARKERS = "os^Dv<>PX"
_DASHES = ("-", "--", ":", "-.")


def shortened(label: str, most: int) -> str:
    return label if len(label) <= most else f"{label[: most - 1]}…"


def colour(method: Method) -> str:
    return METHODS[method.method].colour


def line_styles(methods: Iterable[Method]) -> dict[str, dict[str, Any]]:
    """Keyword arguments for `plot`, by name. Variants of a method share its colour and differ in marker."""
    styles: dict[str, dict[str, Any]] = {}
    for method in methods:
        variant = sum(style["color"] == colour(method) for style in styles.values())
        styles[method.name] = {
            "color": colour(method),
            "marker": MARKERS[variant % len(MARKERS)],
            "linestyle": _DASHES[variant % len(_DASHES)],
            "label": method.name,
        }
    return styles


def panels(
    rows: int, columns: int, width: float = 2.6, height: float = 2.2, **shared: Any
) -> tuple[Figure, Any]:
    """A figure and its two-dimensional array of axes."""
    figure = Figure(figsize=(max(width * columns + 0.5, 6), height * rows + 0.7))
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def wrapped_panels(count: int, most: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / most)
    figure, grid = panels(rows, math.ceil(count / rows), width, height)
    for spare in grid.ravel()[count:]:
        spare.remove()
    return figure, list(grid.ravel()[:count])


def shared_legend(figure: Figure) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    columns = min(len(entries), int(figure.get_figwidth() / 1.35))
    if entries:
        place: Any = "outside lower center"
        figure.legend(entries.values(), entries.keys(), loc=place, ncols=columns)


def lambda_axis(axes: Axes) -> None:
    """Log scale, with the empty model on the left."""
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_inverted(True)
    axes.set_xlabel("lambda")
