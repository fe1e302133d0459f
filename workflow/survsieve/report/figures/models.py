"""Figures of the risk models."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from survsieve.data.outcomes.survival import with_unit
from survsieve.prediction.nomogram import Scale
from survsieve.report.figures.style import REFERENCE, panels

NAMES = {"clinical": "clinical model", "full": "full model", "panel": "panel"}
COLOURS = {"clinical": "#555555", "full": "#0072B2", "panel": "#D55E00"}
RISKS = np.array([0.01, 0.05, *np.arange(1, 10) / 10, 0.95, 0.99])


def checks_figure(
    calibration: pd.DataFrame, decisions: pd.DataFrame, what: str, unit: str, has_clinical: bool
) -> Figure:
    """The calibration of each model with genes, at every horizon, and the decision curves."""
    models = [name for name in ("full", "panel") if (calibration["model"] == name).any()]
    figure, (row,) = panels(1, len(models) + bool(len(decisions)), 2.9, 2.3)
    values = calibration[["predicted", "low", "high"]].to_numpy(float)
    ends = np.nanmin(values), np.nanmax(values)
    for axes, name in zip(row, models, strict=False):
        own = calibration[calibration["model"] == name]
        timed = "horizon" in own
        groups = list(own.groupby("horizon")) if timed else [("", own)]
        axes.plot(ends, ends, **REFERENCE)
        for (_, group), colour in zip(groups[::-1], ("#332288", "#44AA99", "#CC6677"), strict=False):
            axes.vlines(group["predicted"], group["low"], group["high"], color=colour, linewidth=0.8)
            label = with_unit(group["horizon"].iloc[0], unit) if timed else None
            axes.plot(group["predicted"], group["observed"], "o-", color=colour, label=label)
        axes.set(title=NAMES[name], xlabel=f"predicted {'risk' if timed else what}", ylabel="observed")
        if timed:
            axes.legend(fontsize="small", loc="upper left")
    if len(decisions):
        _decisions(row[-1], decisions, what, has_clinical)
    return figure


def _decisions(axes: Axes, decisions: pd.DataFrame, what: str, has_clinical: bool) -> None:
    for name, own in decisions.groupby("model", sort=False):
        if name != "clinical" or has_clinical:
            axes.plot(own["threshold"], own["net_benefit"], color=COLOURS[str(name)], label=NAMES[str(name)])
    axes.plot(own["threshold"], own["treat_all"], label="treat all", **REFERENCE)
    axes.axhline(0, color="black", linewidth=0.8)
    top = np.nanmax([decisions["net_benefit"].max(), 0.01])
    axes.set(title="decision curves", xlabel=f"treat above this {what}", ylabel="net benefit")
    axes.set(xlim=(0, 0.9), ylim=(-0.15 * top, 1.08 * top))
    axes.legend(fontsize="small")


def random_panels_figure(values: pd.Series, own: float, label: str) -> Figure:
    figure, ((axes,),) = panels(1, 1, 4, 1.5)
    axes.hist(values.dropna(), 25, color="#BBBBBB", label="random panels")
    axes.axvline(own, color=COLOURS["panel"], label="the panel")
    axes.set(xlabel=f"{label} of the genes alone", ylabel="panels")
    axes.legend()
    return figure


def nomogram_figure(variables: Sequence[Scale], outcomes: Sequence[Scale], risks: bool) -> Figure:
    total = outcomes[0].points[-1]
    ruler, totals = np.array([0, 100.0]), np.array([0, total])
    rows = [(scale, 100.0, False) for scale in (Scale("points", ruler, ruler), *variables)]
    rows += [
        (Scale("total points", totals, totals), total, False),
        *((scale, total, risks) for scale in outcomes),
    ]
    figure, ((axes,),) = panels(1, 1, 8, 0.42 * len(rows) - 0.4)
    for height, (scale, width, as_risk) in enumerate(rows):
        labels, points = _marks(scale, as_risk)
        places = points / width
        axes.hlines(
            height, scale.points.min() / width, scale.points.max() / width, color="black", linewidth=0.9
        )
        axes.vlines(places, height - 0.1, height, color="black", linewidth=0.9)
        reached = [-np.inf, -np.inf]  # how far the labels above and below the line extend
        for place, label in sorted(zip(places, labels, strict=True)):
            half = 0.0055 * len(label) + 0.004
            side = int(place - half < reached[0] and reached[1] < reached[0])
            if isinstance(scale.values, tuple) or place - half >= reached[side := 0]:
                drop, anchor = (0.08, "top") if side else (-0.12, "bottom")
                axes.text(place, height + drop, label, ha="center", va=anchor, fontsize="small")
                reached[side] = place + half
    axes.set_yticks(range(len(rows)), [textwrap.fill(scale.name, 36) for scale, _, _ in rows])
    axes.set(xticks=[], xlim=(-0.06, 1.06), ylim=(len(rows) - 0.6, -0.6), frame_on=False)
    axes.tick_params(length=0)
    axes.grid(False)
    return figure


def _marks(scale: Scale, as_risk: bool) -> tuple[list[str], np.ndarray]:
    if isinstance(scale.values, tuple):
        return list(scale.values), scale.points
    low, high = scale.values[0], scale.values[-1]
    count = 10 if as_risk else int(np.clip(np.ptp(scale.points) / 9, 2, 10))
    ticks = np.asarray(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high)).round(12) + 0.0
    ticks = RISKS if as_risk and high - low > 0.3 else ticks
    ticks = ticks[(ticks >= low) & (ticks <= high)]
    labels = [f"{100 * tick:.3g}%" if as_risk else f"{tick:g}" for tick in ticks]
    return labels, np.interp(ticks, scale.values, scale.points)
