"""Figures of the signals' members and of gene sets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from survsieve.report.figures.style import GROUP_COLOURS, REFERENCE, panels, shortened

LONGEST = 45  # letters of a label


def heat_map_figure(heat: pd.DataFrame) -> Figure:
    """A panel per signal. The columns after `signal` and `gene` are the samples, in the order of its score."""
    blocks = list(heat.groupby("signal"))
    heights = [len(block) for _, block in blocks]
    figure = Figure(figsize=(7, max(0.14 * sum(heights) + 0.3 * len(blocks) + 0.4, 1.5)))
    grid = figure.subplots(len(blocks), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (number, block) in zip(grid, blocks, strict=True):
        values = block.drop(columns=["signal", "gene"]).to_numpy(float)
        image = axes.imshow(values, cmap="RdBu_r", vmin=-2.5, vmax=2.5, aspect="auto", interpolation="none")
        axes.set_yticks(
            range(len(block)), [shortened(gene, LONGEST) for gene in block["gene"]], fontsize="small"
        )
        axes.set_title(f"Signal {number}", loc="left", pad=3)
        axes.set_xticks([])
        axes.tick_params(length=0)
        axes.grid(False)
        axes.spines[:].set_visible(False)
    grid[-1].set_xlabel("samples, from the lowest score of that signal to the highest")
    shrink = min(1.0, 2 / figure.get_figheight())
    figure.colorbar(image, ax=list(grid), label="SD from the mean", shrink=shrink, aspect=15, extend="both")
    return figure


def gene_sets_figure(sets: pd.DataFrame, fdr: float) -> Figure:
    figure, ((axes,),) = panels(1, 1, width=6.5, height=0.2 * len(sets) + 0.3)
    heights, evidence = np.arange(len(sets)), -np.log10(sets["q_value"].clip(lower=1e-300).to_numpy())
    for direction in sorted(sets["direction"].unique()):
        own = (sets["direction"] == direction).to_numpy()
        colour = {"higher": GROUP_COLOURS["high"], "lower": GROUP_COLOURS["low"]}.get(
            direction.split()[0], "#999999"
        )
        axes.barh(heights[own], evidence[own], height=0.7, color=colour, label=direction)
    axes.axvline(-np.log10(fdr), **REFERENCE)
    axes.set_yticks(heights, [shortened(name, LONGEST) for name in sets["set"]], fontsize="small")
    axes.set(xlabel="-log10 q-value", ylim=(len(sets) - 0.4, -0.6))
    axes.grid(False, axis="y")
    figure.legend(loc="outside lower right", ncols=3)
    return figure
