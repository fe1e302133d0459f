"""The report's chapter on a simulation of edge recovery."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from survsieve.config.networks import RecoveryStudy
from survsieve.report.figures.style import panels, shared_legend
from survsieve.report.section import Section

RATES = {
    "sensitivity": "true edges found",
    "fdr": "false among edges found",
    "indirect": "two-step pairs joined",
}


def add_recovery(section: Section, study: RecoveryStudy, summary: pd.DataFrame) -> None:
    for graph, rows in (
        summary[summary["n"] == max(study.n)].dropna(subset="fdr").groupby("graph", sort=False)
    ):
        best, worst = rows.loc[rows["fdr"].idxmin()], rows.loc[rows["fdr"].idxmax()]
        ends = [
            f"{row['fdr']:.2f} (SE {row['fdr_se']:.2f}) for {row['estimator']}, which finds "
            f"{row['sensitivity']:.0%} of the true ones"
            for row in (best, worst)[: 1 + (len(rows) > 1)]
        ]
        verb = "runs from" if len(ends) > 1 else "is"
        section.finding(f"{graph}, n = {max(study.n)}: the share of false edges {verb} {', to '.join(ends)}.")
    section.text(
        f"Gaussian data on {study.p} nodes, with a correlation of {study.strength:g} along each true edge; "
        f"{study.replicates} data sets per graph and sample size. A chain is A → B → C and so on; the collider "
        "graph has separate triples A → C ← B; each hub drives five other nodes. Only the arrows count as true "
        "edges. A and C in a chain do correlate, and A and B in a collider are linked once C is held fixed, so an "
        "estimator can be right on its own terms and still join these two-step pairs."
    )
    caption = "Mean shares over the data sets, with bars of two Monte Carlo standard errors."
    if failed := summary["failed"].sum():
        caption += f" {failed:,} fits were refused and are left out; replicates.tsv gives the reasons."
    section.figure(_figure(study, summary), "recovery", caption)
    section.table(summary, "Every mean, with its Monte Carlo standard error.", folded=True)


def _figure(study: RecoveryStudy, summary: pd.DataFrame) -> Figure:
    height = 0.2 * len(study.estimators) + 0.5
    figure, grid = panels(len(study.graphs), len(RATES), height=height, sharex=True, sharey=True)
    colours = colormaps["viridis"](np.linspace(0.75, 0.1, len(study.n)))
    for graph, row in zip(study.graphs, grid, strict=True):
        row[0].set_ylabel(graph)
        for (rate, title), axes in zip(RATES.items(), row, strict=True):
            for step, (n, colour) in enumerate(zip(sorted(study.n), colours, strict=True)):
                cells = summary[(summary["graph"] == graph) & (summary["n"] == n)]
                places = np.arange(len(cells)) + 0.6 * ((step + 0.5) / len(study.n) - 0.5)
                axes.errorbar(
                    cells[rate], places, xerr=2 * cells[f"{rate}_se"], fmt="o", color=colour, label=f"n = {n}"
                )
            axes.set(xlim=(-0.04, 1.04), title=title if graph == study.graphs[0] else "")
    grid[0, 0].set_yticks(range(len(study.estimators)), study.estimators)
    grid[0, 0].invert_yaxis()
    shared_legend(figure)
    return figure
