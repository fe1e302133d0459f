"""Figures along lambda."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from survsieve.config.methods import METHODS
from survsieve.report.style import lambda_axis, panels
from survsieve.selection.choice import DETAIL, Arrays, model_sizes
from survsieve.selection.cv_rules import likelihood_curves

TUNING_CAPTION = (
    "Cross-validated log likelihood (cvl), its penalized form (pcvl) and model size along lambda. Dotted lines "
    "mark the maxima. The path ends where cvl has clearly passed its best."
)


def tuning_figure(fit: Arrays) -> Figure:
    """Figure 1 of the Cox paper."""
    figure, ((curves, sizes),) = panels(1, 2, width=3.8, height=2.4)
    lambdas = fit["lambdas"]
    for label, method, curve in zip(("cvl", "pcvl"), ("cv", "pcvl"), likelihood_curves(fit), strict=True):
        curves.plot(lambdas, curve, color=METHODS[method].colour, label=label)
        for axes in (curves, sizes):
            axes.axvline(lambdas[curve.argmax()], color=METHODS[method].colour, linestyle=":")
    sizes.step(lambdas, model_sizes(fit), where="post", color="0.3")
    curves.set_ylabel("log likelihood")
    sizes.set_ylabel("selected features")
    curves.legend()
    lambda_axis(curves)
    lambda_axis(sizes)
    return figure


def stability_figure(fit: Arrays, names: Sequence[str], threshold: float, colour: str) -> Figure:
    """`names` are those of the fit's features."""
    figure, ((axes,),) = panels(1, 1, width=6.5, height=2.9)
    paths, lambdas = fit[DETAIL + "paths"], fit["lambdas"]
    axes.plot(lambdas, paths.T, color="0.75", linewidth=0.7)
    height = 1.06
    for rank, row in enumerate(np.argsort(-fit["frequency"], kind="stable")):
        stable = paths[row, -1] >= threshold
        if stable:
            axes.plot(lambdas, paths[row], color=colour)
        if rank < 3 or (stable and rank < 12):
            height = min(paths[row, -1], height - 0.05)
            axes.text(1.0, height, names[row], fontsize=7, va="center", transform=axes.get_yaxis_transform())
    axes.axhline(threshold, color="0.2", linestyle="--", linewidth=0.9)
    axes.set(ylim=(0, 1.02), ylabel="selection frequency", xmargin=0.01)
    lambda_axis(axes)
    return figure
