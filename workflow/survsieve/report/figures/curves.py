"""Survival or cumulative incidence by group."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from survsieve.report.figures.style import GROUP_COLOURS, wrapped_panels


def curves_figure(
    curves: pd.DataFrame,
    time_unit: str = "",
    incidence: bool = False,
    panel: str = "method",
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """A panel per value of the column `panel`, and in it a curve per `group`, with the numbers at risk.

    The other columns are those of `Survival.curve`. Pass `incidence` if there are competing events. `colours`
    orders and colours the groups; by default they come in the table's order, from blue to orange.
    """
    titled = curves.groupby(panel, sort=False)
    figure, grid = wrapped_panels(len(titled), 3, 2.9, 2.4)
    end = curves["time"].max()
    ticks = [tick for tick in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end) if 0 <= tick <= end]
    for axes, (name, own) in zip(grid, titled, strict=True):
        for line, (group, colour) in enumerate((colours or _group_colours(own["group"])).items()):
            curve = own[own["group"] == group]
            if curve.empty:
                continue
            times, values = curve["time"].to_numpy(), curve[["survival", "low", "high"]].to_numpy(float).T
            middle, low, high = 1 - values if incidence else values
            axes.step(times, middle, where="post", color=colour)
            axes.fill_between(
                times, low, high, step="post", color=colour, alpha=0.15, lw=0, rasterized=len(times) > 2000
            )
            at_risk = np.append(curve["at_risk"], 0)[np.searchsorted(times, ticks)]
            label = f"{group} risk" if group in GROUP_COLOURS and not colours else str(group)
            _number_row(axes, line, label, colour, dict(zip(ticks, at_risk, strict=True)))
        axes.set(xticks=ticks, ylim=(0, 1.02), ylabel="cumulative incidence" if incidence else "survival")
        axes.set(title=str(name), xlabel=f"time ({time_unit})" if time_unit else "time")
    return figure


def _group_colours(groups: pd.Series) -> dict[str, str]:
    names = groups.unique().tolist()
    if set(names) <= set(GROUP_COLOURS):
        return GROUP_COLOURS
    between = cycle(("#777777", "#009E73", "#CC79A7", "#E69F00"))
    ends = {names[-1]: GROUP_COLOURS["high"], names[0]: GROUP_COLOURS["low"]}
    return {name: ends.get(name) or next(between) for name in names}


def _number_row(axes: Axes, line: int, label: str, colour: str, at_risk: Mapping[float, float]) -> None:
    style: dict[str, Any] = {"color": colour, "fontsize": "small", "textcoords": "offset points", "va": "top"}
    drop = -32 - 10 * line
    axes.annotate(label, (0, 0), (-14, drop), xycoords="axes fraction", ha="right", **style)
    for time, count in at_risk.items():
        axes.annotate(
            f"{count:.0f}", (time, 0), (0, drop), xycoords=("data", "axes fraction"), ha="center", **style
        )
