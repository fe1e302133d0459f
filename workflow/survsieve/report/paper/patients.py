"""Who was studied: a table of characteristics, and the flow of exclusions."""

import re
from collections.abc import Collection, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from survsieve.cohort.clinical import find_column
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools
from survsieve.report.figures.style import panels
from survsieve.report.section import Section, number

USUAL = re.compile(r"(^|[\W_])(age|sex|gender|stage|grade)($|[\W_])", re.IGNORECASE)
MOST_USUAL, MOST_LEVELS, MOST_REASONS = 6, 12, 6


def about(cohort: PreparedCohort, strata: Sequence[str]) -> str:
    data, labels = cohort.data, cohort.data.outcome.labels
    text = f"{data.n:,} patients" + (f" with {data.event.sum():,} {labels.events}" if labels.events else "")
    text += f"; {data.p:,} features."
    if data.covariates:
        text += f" Adjusted for {', '.join(covariate.name for covariate in data.covariates)}."
    if data.strata.max():
        shared = " and ".join(f"“{name}”" for name in strata) or "stratum"
        text += f" Patients are compared only with those of the same {shared}."
    return text + " No clinical variable is adjusted for." * (not data.covariates and not data.strata.max())


def characteristics(
    cohort: PreparedCohort, named: Sequence[str], outcome_columns: Collection[str]
) -> pd.DataFrame:
    """Of the columns that the config names, then the usual ones; for all patients, and by how they fared."""
    data, clinical = cohort.data, cohort.clinical
    groups = {"all": np.ones(data.n, bool)}
    if events := data.outcome.labels.events:
        groups |= {events: data.event, "others": ~data.event}
    usual = [name for name in clinical if USUAL.search(name) and name not in outcome_columns]
    chosen = [find_column(clinical, name, "the config") for name in named] + usual[:MOST_USUAL]
    unit = f", {cohort.time_unit}" if cohort.time_unit else ""
    columns = {f"time observed{unit}": pd.Series(data.y)} if data.outcome.timed else {}
    columns |= {"outcome": pd.Series(data.y)} if data.outcome.has_variance else {}
    columns |= {name: pd.Series(clinical[name]) for name in chosen}
    rows = [["patients", "", *(f"{members.sum():,}" for members in groups.values())]]
    for name, values in columns.items():
        if values.nunique() > 1:
            rows += _described(name, values, list(groups.values()))
    return pd.DataFrame(rows, columns=["characteristic", "level", *groups])


def _described(name: str, values: pd.Series, groups: list[Bools]) -> list[list[str]]:
    def shares(members: pd.Series) -> list[str]:
        return [
            f"{members[group].sum():,} ({members[group].mean():.0%})" if group.any() else ""
            for group in groups
        ]

    counts = values.value_counts()
    if pd.api.types.is_numeric_dtype(values) and len(counts) > MOST_LEVELS / 2:
        quartiles = (map(number, values[group].quantile([0.5, 0.25, 0.75]).astype(float)) for group in groups)
        rows = [["median (quartiles)", *("{} ({} to {})".format(*own) for own in quartiles)]]
    else:
        shown = sorted(counts.index[:MOST_LEVELS])
        rows = [
            [f"{level:g}" if isinstance(level, float) else str(level), *shares(values == level)]
            for level in shown
        ]
        rows += [["other", *shares(values.notna() & ~values.isin(shown))]] * (len(counts) > len(shown))
    rows += [["missing", *shares(values.isna())]] * bool(values.isna().any())
    return [[name if position == 0 else "", *row] for position, row in enumerate(rows)]


def flow_figure(samples: pd.DataFrame, features: pd.DataFrame) -> Figure:
    """Each table has a row per input, with the reason for leaving it out."""
    notes = [_exclusions(table["reason"]) for table in (samples, features)]
    lines = max(note.count("\n") for note in notes) + 1
    figure, (row,) = panels(1, 2, width=4.3, height=0.8 + 0.16 * lines)
    for axes, table, note, noun in zip(row, (samples, features), notes, ("samples", "features"), strict=True):
        box = {"boxstyle": "round,pad=0.45", "facecolor": "#f3f8fb", "edgecolor": "0.4"}
        kept = f"{(table['reason'] == '').sum():,} analysed"
        end = axes.text(0.2, 0.03, kept, ha="center", va="bottom", bbox=box, weight="bold")
        arrow = {"arrowstyle": "->", "color": "0.3"}
        start = f"{len(table):,} {noun}"
        axes.annotate(
            start, (0.5, 1.3), (0.2, 0.97), end, "data", ha="center", va="top", bbox=box, arrowprops=arrow
        )
        side = {
            "bbox": box | {"facecolor": "white"},
            "arrowprops": arrow | {"arrowstyle": "<-", "relpos": (0, 0.5)},
        }
        axes.annotate(note, (0.2, 0.5), (0.32, 0.5), va="center", fontsize=8, **side)
        axes.set_axis_off()
    return figure


def _exclusions(reasons: pd.Series) -> str:
    counts = reasons[reasons != ""].value_counts()
    lines = [
        fill(f"{count:,}: {reason}", 46, subsequent_indent="   ", max_lines=3)
        for reason, count in counts.items()
    ]
    if len(lines) > MOST_REASONS:
        lines[MOST_REASONS:] = [f"{counts.iloc[MOST_REASONS:].sum():,}: other reasons"]
    return "\n".join([f"{counts.sum():,} left out", *lines]) if lines else "none left out"


def add_patients(
    section: Section, table: pd.DataFrame, samples: pd.DataFrame, features: pd.DataFrame
) -> None:
    section.heading("Who was studied")
    section.table(table, "Patient characteristics, as number (share) or as stated.")
    caption = (
        "From the input to the analysis. samples.tsv and features.tsv give the reason for each one left out."
    )
    section.figure(flow_figure(samples, features), "flow", caption)
