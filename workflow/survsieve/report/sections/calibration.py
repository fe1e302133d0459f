"""Whether the methods with a target false discovery rate keep it, and what they find."""

import pandas as pd
from matplotlib.figure import Figure

from survsieve.report.figures.style import MARKERS, panels, shared_legend
from survsieve.report.section import Section
from survsieve.selection.registry import METHODS

ACROSS = 4  # panels in a row


def add_calibration(section: Section, cells: pd.DataFrame) -> None:
    overview = (
        cells.groupby(["series", "target"], sort=False)
        .agg(
            scenarios=("fdr", "count"),
            mean_fdr=("fdr", "mean"),
            largest_fdr=("fdr", "max"),
            above_target=("above_target", "sum"),
            mean_psr=("psr", "mean"),
        )
        .reset_index()
        .rename(columns={"series": "method"})
    )
    counts = overview.groupby("method", sort=False)[["above_target", "scenarios"]].sum()
    section.finding(
        "Cells (a scenario at a target) with an FDR more than two standard errors above the target: "
        + "; ".join(f"{row.Index} {row.above_target} of {row.scenarios}" for row in counts.itertuples())
        + ". A method exactly on target has about 1 in 40 there by chance."
    )
    section.table(overview, "Over all studies, by method and requested false discovery rate.")
    caption = (
        "Achieved against requested FDR, a line per scenario. Blue bars mark the targets; scales differ."
    )
    section.figure(_figure(cells, "fdr", "achieved FDR"), "achieved_fdr", caption)
    if cells["psr"].notna().any():
        caption = "Power (PSR, the share of true features found) against requested FDR, a line per scenario."
        section.figure(_figure(cells.dropna(subset="psr"), "psr", "PSR"), "power", caption)
    if cells["above_target"].any():
        missed = cells[cells["above_target"]].drop(columns=["rule", "series", "above_target"])
        section.table(missed, "The cells more than two standard errors above their target.")


def _figure(cells: pd.DataFrame, rate: str, label: str) -> Figure:
    studies, targets = cells.groupby("study", sort=False), sorted(cells["target"].unique())
    columns = min(len(studies), ACROSS)
    figure, grid = panels(-(-len(studies) // columns), columns, sharey=rate == "psr")
    series, edge = cells["series"].unique().tolist(), 1.2 * targets[-1]
    for axes, (study, own) in zip(grid.flat, studies, strict=False):
        for (name, rule, _), line in own.sort_values("target").groupby(["series", "rule", "scenario"]):
            place = series.index(name)
            shift = 0.025 * edge * (place - (len(series) - 1) / 2)  # so that methods do not hide one another
            style = {"color": METHODS[rule].colour, "marker": MARKERS[place % len(MARKERS)], "label": name}
            axes.plot(line["target"] + shift, line[rate], linewidth=0.8, markersize=3, alpha=0.75, **style)
        if rate == "fdr":
            half = 0.0125 * edge * (len(series) + 2)
            ends = [[target + side for target in targets] for side in (-half, half)]
            axes.hlines(targets, *ends, color="#0072b2", linewidth=1.5, zorder=1)
            axes.update_datalim([(0, 0)])
        else:
            axes.set_ylim(-0.03, 1.03)
        axes.set(title=study, xlim=(0, edge), xticks=targets, xlabel="requested FDR")
    for axes in grid.flat[len(studies) :]:
        axes.set_visible(False)
    for row in grid:
        row[0].set_ylabel(label)
    shared_legend(figure)
    return figure
