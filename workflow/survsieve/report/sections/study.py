"""A simulation study: each method's error and power across the grid."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from survsieve.config.methods import Method
from survsieve.config.simulations import label
from survsieve.data.outcomes.families import FAMILIES
from survsieve.errors import Failure
from survsieve.report.figures.paths import path_figure
from survsieve.report.figures.style import line_styles, panels, shared_legend
from survsieve.report.section import Section
from survsieve.selection.fits import Fit

RATES = {
    "fdr": "false discovery rate",
    "psr": "share of true features found",
    "tnr": "share of nulls left out",
}
SURVIVAL_NAMES = {"fdr": "FDR", "psr": "PSR"}  # each paper's rates, by its own names
OTHER_NAMES = {"fdr": "FDR", "psr": "TPR", "tnr": "TNR"}


def add_study(
    section: Section, summary: pd.DataFrame, keys: Sequence[str], methods: Sequence[Method]
) -> None:
    overall = pooled(summary, ["method"]).round(4).reset_index()
    scenarios = summary["scenario"].nunique()
    replicates = int((summary["replicates"] + summary["failed"]).max())
    survival = all(FAMILIES[family].timed for family in summary["family"].unique())
    names = SURVIVAL_NAMES if survival else OTHER_NAMES
    rates = "; ".join(_rates(row, names) for _, row in overall.iterrows())
    section.finding(
        f"Mean {' / '.join(names.values())} over {scenarios} scenario{'s' * (scenarios > 1)} "
        f"of {replicates} replicates: {rates}."
    )
    if failed := summary["failed"].sum():
        section.finding(
            f"{failed} fits failed and are left out of the means; the tables per scenario say why."
        )
    section.table(overall, "Means over the scenarios, with Monte Carlo standard errors (se).")
    varied = [key for key in keys if summary[key].nunique(dropna=False) > 1] or [keys[0]]
    along = "n" if "n" in varied else varied[0]
    facets = [key for key in varied if key != along]
    drawn, lines = _by_penalty(summary, methods)
    panel_keys = facets if drawn is summary else ["penalty", *facets]
    for rate, name in names.items():
        if summary[rate].notna().any():
            caption = f"{name}, the {RATES[rate]}, against {along}. Bands span two standard errors each way."
            section.figure(rate_figure(drawn, rate, name, along, panel_keys, lines), rate, caption)
    if not survival:
        split = varied[:1] if len(varied) > 2 else []
        for where, part in summary.groupby(_labels(summary, split), sort=False):
            caption = f"TPR / TNR{f' at {where}' if where else ''}, each with its Monte Carlo standard error."
            section.table(rate_table(part, varied[len(split) :]), caption)
    section.table(
        summary.drop(columns=[*keys, "family"], errors="ignore"), "Every scenario and method.", folded=True
    )


def _rates(row: pd.Series, rates: Iterable[str]) -> str:
    return f"{row['method']} " + " / ".join(f"{row[rate]:.2f}" for rate in rates)


def rate_table(summary: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The layout of Wang et al. (2021): a row per scenario and a column per method."""
    cells = [
        f"{row.psr:.3f}\u00a0({row.psr_se:.3f}) / {row.tnr:.3f}\u00a0({row.tnr_se:.3f})".replace("nan", "-")
        for row in summary.itertuples()
    ]
    table = summary.drop_duplicates("scenario").set_index("scenario")[list(keys)]
    for method, rows in summary.assign(cell=cells).set_index("scenario").groupby("method", sort=False):
        table.insert(table.shape[1], method, rows["cell"], allow_duplicates=True)
    return table


def _by_penalty(summary: pd.DataFrame, methods: Sequence[Method]) -> tuple[pd.DataFrame, Sequence[Method]]:
    """Where rules are crossed with penalties, each penalty gets its own panels and each rule one line in them."""
    rule = {method.name: method.method for method in methods}
    penalty = {method.name: getattr(method, "penalty", "none") for method in methods}
    if len(set(rule.values())) == len(methods) or len(
        set(zip(rule.values(), penalty.values(), strict=True))
    ) < len(methods):
        return summary, methods
    lines = {method.method: method.model_copy(update={"name": method.method}) for method in methods}
    names = summary["method"]
    return summary.assign(method=names.map(rule), penalty=names.map(penalty)), list(lines.values())


def pooled(summary: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Means over the scenarios that share some keys. Scenarios are independent, so their variances add."""
    groups = summary.groupby(list(keys), sort=False)
    columns = {}
    for rate in (*RATES, "size"):
        columns[rate] = groups[rate].mean()
        columns[f"{rate}_se"] = groups[f"{rate}_se"].agg(
            lambda se: (se**2).sum(min_count=1) ** 0.5 / max(se.count(), 1)
        )
    return pd.DataFrame(columns)


def rate_figure(
    summary: pd.DataFrame,
    rate: str,
    rate_name: str,
    along: str,
    facets: Sequence[str],
    methods: Sequence[Method],
) -> Figure:
    """The facet with the most values runs across the panels, and any others down."""
    facets = sorted(facets, key=lambda key: -summary[key].nunique(dropna=False))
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
            axes.set(ylim=(-0.03, 1.03), title=column_label if axes in grid[0] else "")
        row[0].set_ylabel("\n".join(filter(None, [*row_label.split(", "), rate_name])))
    for axes in grid[-1]:
        axes.set_xlabel(along)
        if pd.api.types.is_numeric_dtype(positions) and positions.nunique() <= 6:
            axes.set_xticks(positions.dropna().unique())
    shared_legend(figure)
    return figure


def _labels(summary: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    rows = summary[list(keys)].astype(object).to_numpy()
    return pd.Series(
        [", ".join(f"{k} = {label(v)}" for k, v in zip(keys, row, strict=True)) for row in rows],
        summary.index,
    )


def add_example_path(section: Section, fit: Fit | Failure, method: Method, scenario: str) -> bool:
    if drawn := path_figure(fit, method, np.empty(0, str)):
        section.figure(drawn[0], "tuning", f"The first replicate of {scenario}. {drawn[1]}")
    return drawn is not None
