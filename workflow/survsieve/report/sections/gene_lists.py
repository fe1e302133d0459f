"""A cohort's gene lists, their overlap, and the paths behind them."""

from collections.abc import Sequence
from textwrap import shorten

import pandas as pd
from matplotlib.figure import Figure

from survsieve.cohort.store import PreparedCohort
from survsieve.config.methods import Method
from survsieve.data import Dataset
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.report.figures.paths import path_figure
from survsieve.report.figures.style import panels
from survsieve.report.section import Section, number
from survsieve.selection.fits import load_fits
from survsieve.selection.gene_table import GROUP_COLUMNS


def add_gene_lists(
    section: Section,
    cohort: PreparedCohort,
    methods: Sequence[Method],
    lists: Sequence[str],
    facts: Sequence[str],
) -> None:
    lead = next((m for m in methods if m.leads), methods[0]).name
    files = sorted(zip(methods, lists, facts, strict=True), key=lambda entry: entry[0].name != lead)
    tables = {m.name: read_table(file, ["feature", "symbol"]) for m, file, _ in files}
    notes = {m.name: read_json(file) for m, _, file in files}
    groups = {name: _group_table(note["groups"]) for name, note in notes.items() if note["groups"]}
    section.finding(_describe(cohort.data))
    section.finding(
        f"{lead} selects {_named(tables[lead])}. {notes[lead]['why_empty'] or notes[lead]['guarantee']}"
    )
    if lead in groups:
        section.finding(
            f"{lead} also finds signal in groups of near copies, without telling which member carries it: "
            + "; ".join(
                groups[lead]["one of"].head(4).map(lambda text: shorten(text, 80, placeholder=" ..."))
            )
            + ("; and more." if len(groups[lead]) > 4 else ".")
        )
    if len(methods) > 1:
        others = ", ".join(f"{name} {len(table)}" for name, table in tables.items() if name != lead)
        section.finding(f"List lengths of the other methods: {others}.")
    section.heading("Gene lists")
    overview = [
        (name, len(tables[name]), note["guarantee"], note["why_empty"]) for name, note in notes.items()
    ]
    columns = ["method", "selected", "what it guarantees", "why it is empty"]
    section.table(pd.DataFrame(overview, columns=columns), "One list per method.")
    for name, table in tables.items():
        if len(table):
            settled = "; ".join(f"{key} {number(value)}" for key, value in notes[name]["settled"].items())
            shown = table.drop(columns="symbol") if (table["symbol"] == "").all() else table
            section.table(shown, f"{name}: {len(table)} selected. {settled}", folded=name != lead)
        if name in groups:
            caption = f"{name}: groups of near copies. At least one member of each matters; direction is the first's."
            section.table(groups[name], caption, folded=name != lead)
    if any("penalized_coef" in table for table in tables.values()):
        section.text(
            "direction is what higher values of the feature go with. penalized_coef is the coefficient (for "
            "survival, the log hazard ratio) per unit of the feature in the penalized model, shrunk toward zero."
        )
    if len(methods) > 1:
        overlap = _overlap_figure({name: set(table["feature"]) for name, table in tables.items()})
        section.figure(
            overlap, "overlap", "Features shared by each pair of lists; the diagonal is a list's length."
        )


def add_paths(
    section: Section, cohort: PreparedCohort, methods: Sequence[Method], fits: Sequence[str]
) -> None:
    """`fits` holds each method's fit file."""
    first = True
    for file in dict.fromkeys(fits):
        method = methods[list(fits).index(file)]
        if drawn := path_figure(load_fits(file)[0], method, cohort.names):
            if first:
                section.heading("Along the path")
            section.figure(drawn[0], f"path_{method.name}", f"{method.name}: {drawn[1]}")
            first = False


def _describe(data: Dataset) -> str:
    counted = data.outcome.labels.events
    text = (
        f"{data.n:,} samples"
        + (f" with {data.event.sum():,} {counted}" if counted else "")
        + f", {data.p:,} features"
    )
    if strata := int(data.strata.max()):
        text += f", in {strata + 1} strata"
    return text + (f", adjusted for {', '.join(data.adjusters)}." if data.adjusters else ".")


def _named(table: pd.DataFrame) -> str:
    names = [symbol or feature for feature, symbol in zip(table["feature"], table["symbol"], strict=True)]
    if not names:
        return "no feature"
    return f"{len(names)}: {', '.join(names[:12])}" + (" and more" if len(names) > 12 else "")


def _group_table(members: list[list[object]]) -> pd.DataFrame:
    table = pd.DataFrame(members, columns=GROUP_COLUMNS)
    table["one of"] = [
        f"{feature} ({symbol})" if symbol else feature
        for feature, symbol in zip(table["feature"], table["symbol"], strict=True)
    ]
    return table.groupby("group").agg({"one of": ", ".join, "q_value": "first", "direction": "first"})


def _overlap_figure(lists: dict[str, set[str]]) -> Figure:
    side = 0.42 * len(lists) + 0.8
    figure, ((axes,),) = panels(1, 1, width=side + 1, height=side)
    shared = [[len(first & second) for second in lists.values()] for first in lists.values()]
    share = [
        [count / max(len(own), 1) for count in row] for row, own in zip(shared, lists.values(), strict=True)
    ]
    image = axes.imshow(share, cmap="Blues", vmin=0, vmax=1)
    for i, row in enumerate(shared):
        for j, count in enumerate(row):
            axes.text(j, i, count, ha="center", va="center", color="white" if share[i][j] > 0.6 else "black")
    axes.set_xticks(range(len(lists)), lists, rotation=40, ha="right")
    axes.set_yticks(range(len(lists)), lists)
    axes.grid(False)
    figure.colorbar(image, label="share of the row's list", shrink=0.8)
    return figure
