"""Figures of out-of-sample predictions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from survsieve.report.figures.style import REFERENCE, panels, wrapped_panels


def scores_figure(
    scores: pd.DataFrame, key: str, label: str, chance: float, compared: bool, colours: Mapping[str, str]
) -> Figure:
    shown = [(key, label, chance), ("gain", f"gain in {label} over the clinical model", 0.0)][: 1 + compared]
    figure, (row,) = panels(1, len(shown), width=3.4, height=0.25 * len(scores) + 0.2, sharey=True)
    for axes, (column, title, reference) in zip(row, shown, strict=True):
        axes.axvline(reference, **REFERENCE)
        for height, (_, own) in enumerate(scores.iterrows()):
            axes.plot(own[[f"{column}_low", f"{column}_high"]], [height] * 2, color=colours[own["method"]])
            axes.plot(own[column], height, "o", color=colours[own["method"]], markersize=5)
        axes.set(xlabel=title, ylim=(len(scores) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=6)
    row[0].set_yticks(range(len(scores)), scores["method"])
    return figure


def calibration_figure(calibration: pd.DataFrame, colours: Mapping[str, str], what: str) -> Figure:
    figure, grid = wrapped_panels(len(colours), 4, 2.0, 1.8)
    values = calibration[["predicted", "low", "high"]].to_numpy(float)
    ends = np.nanmin(values), np.nanmax(values)
    for axes, (name, colour) in zip(grid, colours.items(), strict=True):
        own = calibration[calibration["method"] == name]
        axes.plot(ends, ends, **REFERENCE)
        axes.vlines(own["predicted"], own["low"], own["high"], color=colour, linewidth=1)
        axes.plot(own["predicted"], own["observed"], "o-", color=colour)
        axes.set(title=name, aspect="equal", ylabel="observed")
    figure.supxlabel(f"predicted {what}", fontsize="medium")
    return figure
