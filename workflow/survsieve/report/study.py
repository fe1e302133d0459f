"""A simulation study: each method's error and power across the grid."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from survsieve.config.methods import Method
from survsieve.report.paths import TUNING_CAPTION, tuning_figure
from survsieve.report.section import Section
from survsieve.report.style import line_styles, panels, shared_legend
from survsieve.selection.choice import Arrays

RATES = {
    "fdr": "false discovery rate",
    "psr": "share of true features found",
    "tnr": "share of nulls left out",
}


def add_study(
    section: Section, summary: pd.DataFrame, keys: Sequence[str], methods: Sequence[Method]
) -> None:
    overall = _overall(summary)
    scenarios = summary["scenario"].nunique()
    replicates = int((summary["replicates"] + summary["failed"]).max())
    rates = "; ".join(f"{row.method} {row.fdr:.2f} / {row.psr:.2f}" for row in overall.itertuples())
    section.finding(f"Mean FDR / PSR over {scenarios} scenarios of {replicates} replicates: {rates}.")
    if failed := summary["failed"].sum():
        section.finding(
            f"{failed} fits failed and are left out of the means; the tables per scenario say why."
        )
    section.table(overall, "Means over the scenarios, with Monte Carlo standard errors (se).")
    varied = [key for key in keys if summary[key].nunique(dropna=False) > 1] or [keys[0]]
    along = "n" if "n" in varied else varied[0]
    facets = [key for key in varied if key != along]
    for rate in ("fdr", "psr") if summary["family"].eq("cox").all() else RATES:
        if summary[rate].notna().any():
            caption = f"{rate.upper()}, the {RATES[rate]}, against {along}. Bands span two standard errors each way."
            section.figure(rate_figure(summary, rate, along, facets, methods), rate, caption)
    section.table(
        summary.drop(columns=[*keys, "family"], errors="ignore"), "Every scenario and method.", folded=True
    )


def _overall(summary: pd.DataFrame) -> pd.DataFrame:
    """Scenarios are independent, so their variances add."""
    methods = summary.groupby("method", sort=False)
    columns = {}
    for rate in (*RATES, "size"):
        columns[rate] = methods[rate].mean()
        columns[f"{rate}_se"] = methods[f"{rate}_se"].agg(
            lambda se: (se**2).sum(min_count=1) ** 0.5 / max(se.count(), 1)
        )
    return pd.DataFrame(columns).round(4).reset_index()


def rate_figure(
    summary: pd.DataFrame, rate: str, along: str, facets: Sequence[str], methods: Sequence[Method]
) -> Figure:
    """The first facet runs across the panels and any others down."""
    across, down = _labels(summary, facets[:1]), _labels(summary, facets[1:])
    figure, grid = panels(down.nunique(), across.nunique(), sharex=True, sharey=True)
    positions = (
        summary[along] if pd.api.types.is_numeric_dtype(summary[along]) else summary[along].astype(str)
    )
    for row, row_label in zip(grid, down.unique(), strict=True):
        for axes, column_label in zip(row, across.unique(), strict=True):
            for name, style in line_styles(methods).items():
                cell = summary[(down == row_label) & (across == column_label) & (summary["method"] == name)]
                x, mean, margin = positions[cell.index], cell[rate], 2 * cell[f"{rate}_se"]
                if len(cell) == 1:
                    axes.errorbar(x, mean, margin, **style)
                else:
                    axes.plot(x, mean, **style)
                    axes.fill_between(
                        x, mean - margin, mean + margin, color=style["color"], alpha=0.15, linewidth=0
                    )
            axes.set(ylim=(-0.03, 1.03), title=", ".join(filter(None, [column_label, row_label])))
        row[0].set_ylabel(rate.upper())
    for axes in grid[-1]:
        axes.set_xlabel(along)
    shared_legend(figure)
    return figure


def _labels(summary: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    rows = summary[list(keys)].astype(object).to_numpy()
    return pd.Series(
        [", ".join(f"{k} = {v}" for k, v in zip(keys, row, strict=True)) for row in rows], summary.index
    )


def add_example_path(section: Section, fit: Arrays | str, scenario: str) -> None:
    if not isinstance(fit, str):
        section.figure(tuning_figure(fit), "tuning", f"The first replicate of {scenario}. {TUNING_CAPTION}")
