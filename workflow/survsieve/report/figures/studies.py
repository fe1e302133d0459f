"""A pool's leading genes, study by study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from survsieve.association.columns import estimate_name
from survsieve.data.outcomes.outcome import Labels
from survsieve.report.figures.genes import draw_forest, estimate_words, short_names, unit_words
from survsieve.report.figures.style import GROUP_COLOURS, panels

COLUMNS = 3


def studies_figure(genes: pd.DataFrame, lines: pd.DataFrame, labels: Labels) -> Figure:
    """A forest plot for each of `genes`, from the `lines` that have its `row`."""
    columns = min(len(genes), COLUMNS)
    height = 0.2 * lines["model"].nunique() + 0.5
    figure, grid = panels(-(-len(genes) // columns), columns, width=2.9, height=height, sharey=True)
    for axes, (row, gene), name in zip(grid.flat, genes.iterrows(), short_names(genes), strict=False):
        own = lines[lines["row"] == row]
        draw_forest(axes, own, own["model"].tolist(), labels)
        summaries = np.flatnonzero(own["summary"])
        axes.plot(
            own[estimate_name(labels)].iloc[summaries],
            summaries,
            "D",
            color=GROUP_COLOURS["high"],
            markersize=5.5,
        )
        axes.axhline(summaries[0] - 0.5, color="0.6", linewidth=0.6)
        axes.set(title=name + (f"  (I² {gene['i2']:.0f}%)" if pd.notna(gene["i2"]) else ""), xlabel="")
        if axes.get_xlim()[1] < 5 * axes.get_xlim()[0]:
            axes.locator_params("x", nbins=4)
    for axes in grid.flat[len(genes) :]:
        axes.set_axis_off()
    figure.supxlabel(f"{estimate_words(labels)} (95% interval), {unit_words(genes)}", fontsize="medium")
    return figure
