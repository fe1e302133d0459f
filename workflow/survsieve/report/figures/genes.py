"""Figures of single genes' effects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from survsieve.association.columns import estimate_name
from survsieve.association.genes.store import PER_LEVEL, display_names
from survsieve.data.outcomes.outcome import Labels
from survsieve.report.figures.style import GROUP_COLOURS, REFERENCE, panels, shortened

PLAIN, DARK = "#AAAAAA", "#333333"
LABELLED, LONGEST_NAME = 6, 28  # genes on each side of the volcano; characters


def estimate_words(labels: Labels) -> str:
    return labels.ratio.replace("_", " ") or "slope"


def unit_words(table: pd.DataFrame) -> str:
    two_valued = table["per"] == PER_LEVEL
    if two_valued.all():
        return "higher against lower value"
    return "per SD, or between a feature's two values" if two_valued.any() else "per SD"


def short_names(table: pd.DataFrame) -> list[str]:
    return [shortened(name, LONGEST_NAME) for name in display_names(table)]


def effect_axis(axes: Axes, labels: Labels, title: str) -> None:
    """Call it once the data are drawn. Ratios get a log scale with plain numbers."""
    axes.axvline(1 if labels.ratio else 0, **REFERENCE)
    axes.set_xlabel(title)
    if labels.ratio:
        axes.set_xscale("log")
        low, high = axes.get_xlim()
        steps = (1, 2, 5) if high < 200 * low else (1,)
        axes.xaxis.set_major_locator(
            MaxNLocator(9, steps=[1, 2, 2.5, 5, 10]) if high < 5 * low else LogLocator(subs=steps, numticks=8)
        )
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlim(low, high)


def volcano_figure(table: pd.DataFrame, labels: Labels, fdr: float) -> Figure:
    """`table` has only genes with a finite estimate."""
    figure, ((axes,),) = panels(1, 1, width=6.0, height=3.1)
    table = table.assign(x=table[estimate_name(labels)], height=-np.log10(table["p_value"]))
    found, higher = table["q_value"] <= fdr, table["effect"] > 0
    kinds = {
        f"q > {fdr:g}": (~found, PLAIN),
        labels.direction(-1): (found & ~higher, GROUP_COLOURS["low"]),
        labels.direction(1): (found & higher, GROUP_COLOURS["high"]),
    }
    for name, (rows, colour) in kinds.items():
        style: dict[str, Any] = {
            "color": colour,
            "markersize": 3,
            "markeredgewidth": 0,
            "rasterized": len(table) > 1000,
        }
        axes.plot(table["x"][rows], table["height"][rows], "o", label=f"{name} ({rows.sum():,})", **style)
    axes.margins(x=0.3)
    effect_axis(axes, labels, f"{estimate_words(labels)}, {unit_words(table)}")
    axes.set(ylabel="evidence: -log10 P", ylim=(0, 1.08 * max(table["height"].max(), 3)))
    for side, rows in ((0, found & ~higher), (1, found & higher)):
        _name_points(axes, table[rows].nlargest(LABELLED, "height"), side)
    figure.legend(loc="outside upper center", ncols=3, markerscale=2)
    return figure


def _name_points(axes: Axes, top: pd.DataFrame, side: int) -> None:
    """In a column at the left (0) or right (1) edge, each name as near its point's height as the others allow."""
    place, line = 1.03, 0.058
    for position, (name, x, height) in enumerate(zip(short_names(top), top["x"], top["height"], strict=True)):
        place = max(min(height / axes.get_ylim()[1], place - line), line * (len(top) - position))
        axes.annotate(
            name, (x, height), (0.01 + 0.98 * side, place), textcoords="axes fraction", fontsize="small",
            ha=("left", "right")[side], va="center",
            arrowprops={"arrowstyle": "-", "color": PLAIN, "linewidth": 0.5, "relpos": (1 - side, 0.5)},
        )  # fmt: skip


def draw_forest(
    axes: Axes, table: pd.DataFrame, names: list[str], labels: Labels, series: Mapping[str, str] | None = None
) -> None:
    """A line per row. `series` names each prefix of the table's columns that is drawn."""
    name, series = estimate_name(labels), series or {"": ""}
    colours = [DARK] if len(series) == 1 else GROUP_COLOURS.values()
    for position, ((prefix, label), colour) in enumerate(zip(series.items(), colours, strict=True)):
        heights = np.arange(len(table)) + 0.3 * (position - (len(series) - 1) / 2)
        middle, low, high = (table[prefix + name + end].to_numpy(float) for end in ("", "_low", "_high"))
        if labels.ratio:
            middle, low, high = np.clip([middle, low, high], 1e-4, 1e4)
        axes.hlines(heights, low, high, color=colour)
        axes.plot(middle, heights, "os"[position], color=colour, markersize=4.5, label=label)
        for height in heights[np.isnan(middle)]:
            place = axes.get_yaxis_transform()
            axes.text(
                0.02, height, "no estimate", color=colour, fontsize="x-small", va="center", transform=place
            )
    axes.set_yticks(range(len(table)), names)
    axes.set_ylim(len(table) - 0.5, -0.5)
    effect_axis(axes, labels, f"{estimate_words(labels)} (95% interval), {unit_words(table)}")


def forest_figure(
    table: pd.DataFrame, labels: Labels, series: Mapping[str, str] | None = None, shrunk: bool = False
) -> Figure:
    figure, ((axes,),) = panels(1, 1, width=5.5, height=(0.26 if series else 0.2) * len(table) + 0.4)
    if shrunk:
        values = np.exp(table["shrunk_effect"]) if labels.ratio else table["shrunk_effect"]
        axes.plot(
            values,
            range(len(table)),
            "D",
            color=GROUP_COLOURS["high"],
            label="shrunk for selection",
            zorder=3,
        )
    draw_forest(axes, table, short_names(table), labels, series or {"": "in this cohort"})
    figure.legend(loc="outside upper center", ncols=2)
    return figure
