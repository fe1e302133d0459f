"""A cohort's array quality: intensities, relative log expression and GNUSE."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from survsieve.config.arrays import ArrayKeys
from survsieve.microarray.quality import GNUSE_LIMIT
from survsieve.report.figures.style import panels
from survsieve.report.section import Section

MEASURES = {
    "intensity": "log2 intensity\nas scanned",
    "rle": "relative log\nexpression (RLE)",
    "gnuse": "GNUSE",
}
COLUMNS = {
    "sample": "sample",
    "outlier": "why it stands out",
    "intensity_q50": "median log2 intensity",
    "rle_q50": "median RLE",
    "rle_iqr": "IQR of RLE",
    "gnuse_q50": "median GNUSE",
    "gnuse_iqr": "IQR of GNUSE",
    "gnuse_q95": "95% GNUSE",
    "gnuse_q99": "99% GNUSE",
}
ESTIMATORS = {
    "single": "each array alone",
    "batch": "batch by batch",
    "bioconductor": "as Bioconductor's frma computes it",
}
MOST_LABELS, LONGEST_LABEL = 40, 24
USUAL, OUTLYING = "#4477aa", "#cc3311"


def add_array_quality(section: Section, quality: pd.DataFrame, keys: ArrayKeys) -> None:
    flagged = (quality["outlier"] != "").to_numpy()
    names = quality["sample"][flagged].tolist()
    verdict = "None stands out in quality."
    if names:
        shown = ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")
        verdict = f"Outlying in quality, and still included: {shown}."
    section.finding(
        f"{len(quality):,} array{'s' * (len(quality) > 1)} summarized by {_method(keys)}. {verdict}"
    )
    section.heading("Array quality")
    section.text(
        "RLE is a probe set's expression less its median over the arrays; a good array has a narrow box around 0. "
        + (
            "GNUSE is its standard error over the typical one in the training arrays; an array with a median above "
            f"{GNUSE_LIMIT} (dashed) is less precise than they were. "
            if "gnuse_q50" in quality
            else "GNUSE needs frozen vectors, so RMA has none. "
        )
        + "No array is dropped for its quality: list those to leave out under exclude_arrays."
    )
    if len(quality) < 3:
        section.text("With fewer than three arrays, intensity and RLE cannot show which one is unusual.")
    if keys.exclude_arrays:
        section.text(f"Left out by exclude_arrays: {', '.join(keys.exclude_arrays)}.")
    caption = "One box per array: median, quartiles, and 5th to 95th percentile. Outlying arrays are red."
    section.figure(_boxes_figure(quality, flagged), "array_quality", caption)
    table = quality.filter(list(COLUMNS)).rename(columns=COLUMNS)
    if names:
        section.table(table[flagged], "Outlying arrays.")
    section.table(table, "All arrays.", folded=True)


def _method(keys: ArrayKeys) -> str:
    if keys.summarization == "rma":
        return "RMA"
    vectors = (
        "vectors trained on them" if keys.train_vectors else keys.frozen_vectors or "Bioconductor's vectors"
    )
    return f"fRMA, {ESTIMATORS[keys.frma_estimator]}, with {vectors}"


def _boxes_figure(quality: pd.DataFrame, flagged: np.ndarray) -> Figure:
    measures = [measure for measure in MEASURES if f"{measure}_q50" in quality]
    figure, grid = panels(len(measures), 1, width=7.5, height=1.9, sharex=True)
    for axes, measure in zip(grid[:, 0], measures, strict=True):
        _boxes(axes, quality, measure, [OUTLYING if outlying else USUAL for outlying in flagged])
        if measure != "intensity":
            axes.axhline(
                GNUSE_LIMIT if measure == "gnuse" else 0, color="black", linewidth=0.7, linestyle="--"
            )
    labelled: list[int] = []
    for position in range(len(quality)):  # of many arrays only outliers, and no closer than the text is high
        room = not labelled or position - labelled[-1] >= len(quality) / MOST_LABELS
        if room and (flagged[position] or len(quality) <= MOST_LABELS):
            labelled.append(position)
    axes.set_xticks(
        labelled, [name[:LONGEST_LABEL] for name in quality["sample"].iloc[labelled]], rotation=90
    )
    axes.set_xlim(-0.7, len(quality) - 0.3)
    axes.set_xlabel(f"{len(quality):,} arrays, in order of name")
    figure.align_ylabels()
    return figure


def _boxes(axes: Axes, quality: pd.DataFrame, measure: str, colours: list[str]) -> None:
    low, first, median, third, high = (quality[f"{measure}_q{level}"] for level in (5, 25, 50, 75, 95))
    x = np.arange(len(quality))
    width = min(380 / len(quality), 16)  # points
    axes.vlines(x, low, high, colours, linewidth=min(width, 1), alpha=0.5)
    axes.vlines(x, first, third, colours, linewidth=width)
    axes.plot(x, median, "_", color="black", markersize=width)
    axes.grid(axis="x", visible=False)
    axes.set_ylabel(MEASURES[measure])
