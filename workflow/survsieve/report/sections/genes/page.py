"""A gene's own page: its curves, its effect, and whether that effect holds over time."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from survsieve.association.genes.profile import Profile
from survsieve.association.genes.store import Setting
from survsieve.io.atomic import atomic
from survsieve.report.figures.curves import curves_figure
from survsieve.report.figures.genes import DARK, draw_forest, estimate_words, unit_words
from survsieve.report.figures.style import panels
from survsieve.report.sections.genes.words import CAUSE_SPECIFIC, given
from survsieve.report.sections.words import (
    estimate_texts,
    p_text,
)


def write_pages(file: str | Path, features: Iterable[tuple[pd.DataFrame, Profile]], setting: Setting) -> None:
    """A page per feature, each with its one row of the scan's table."""
    with atomic(file) as partial, PdfPages(partial, metadata={"CreationDate": None}) as pages:
        for row, profile in features:
            pages.savefig(gene_page(row, profile, setting))


def gene_page(row: pd.DataFrame, profile: Profile, setting: Setting) -> Figure:
    gene, labels, periods = row.iloc[0], setting.labels, profile.periods
    split = f"Patients by the gene's level{' within their stratum' * setting.stratified}, unadjusted"
    if setting.timed:
        figure = curves_figure(
            profile.groups.assign(title=split), setting.time_unit, setting.competing, "title"
        )
    else:
        figure, ((axes,),) = panels(1, 1)
        _draw_means(axes, profile.groups, labels.predicted, split)
    figure.set_size_inches(7, 8.5 if setting.timed else 6)
    grid = figure.add_gridspec(
        2 + setting.timed,
        1,
        height_ratios=[3.2, max(0.8, 0.22 * len(profile.models)), 1.1][: 2 + setting.timed],
    )
    figure.axes[0].set_subplotspec(grid[0])
    draw_forest(figure.add_subplot(grid[1]), profile.models, profile.models["model"].tolist(), labels)
    if setting.timed:
        axes = figure.add_subplot(grid[2], title="Over time: each period has about a third of the events")
        spans = zip(periods["start"], periods["end"], strict=True)
        draw_forest(
            axes,
            periods,
            [f"{_time(start)} to {_time(end)} {setting.time_unit}" for start, end in spans],
            labels,
        )
    name = (
        f"{gene['symbol']} ({gene['feature']})"
        if gene["symbol"].casefold() not in ("", gene["feature"].casefold())
        else gene["symbol"] or gene["feature"]
    )
    figure.suptitle(textwrap.shorten(name, 70), fontweight="bold")
    figure.supxlabel(
        "\n".join(textwrap.wrap(_summary(row, setting), 102)), fontsize="medium", x=0.02, ha="left"
    )
    return figure


def _time(time: float) -> str:
    return f"{time:,.0f}" if time >= 100 else f"{time:.3g}"


def _summary(row: pd.DataFrame, setting: Setting) -> str:
    gene, labels = row.iloc[0], setting.labels
    estimate = gene["note"] or f"{estimate_texts(row, labels)[0]}, {unit_words(row)}"
    samples = gene.get("samples", setting.samples)  # in a pool, those of the studies that have the gene
    sentences = [
        f"{estimate_words(labels).capitalize()}{given(setting)}: {estimate}, in {samples:,} patients.",
        f"P = {p_text(gene['p_value'])}; q = {p_text(gene['q_value'])} among all features.",
    ]
    if pd.notna(gene.get("i2")):
        sentences.append(
            f"Between studies: I² = {gene['i2']:.0f}%, P = {p_text(gene['heterogeneity_p_value'])}."
        )
    if pd.notna(check := gene.get("ph_p_value")):
        verdict = (
            "the ratio changes with time, so read it as an average"
            if check < 0.05
            else "no clear change with time"
        )
        sentences.append(f"Proportional hazards: P = {p_text(check)}, {verdict}.")
    sentences.append(
        "If the gene was picked for its result in these patients, expect a smaller effect in new ones."
    )
    return " ".join(sentences + [CAUSE_SPECIFIC] * setting.competing)


def _draw_means(axes: Axes, groups: pd.DataFrame, what: str, title: str) -> None:
    places: Any = range(len(groups))
    axes.vlines(places, groups["low"], groups["high"], color=DARK)
    axes.plot(places, groups["observed"], "o", color=DARK, markersize=6)
    axes.set_xticks(
        places,
        [f"{name} ({count:,})" for name, count in zip(groups["group"], groups["samples"], strict=True)],
    )
    axes.set(title=title, xlim=(-0.5, len(groups) - 0.5), ylabel=f"mean {what} (95% interval)")
