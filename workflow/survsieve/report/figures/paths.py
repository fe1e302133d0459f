"""Figures along lambda."""

from functools import singledispatch

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from survsieve.config.methods import Method
from survsieve.report.figures.style import colour, lambda_axis, panels
from survsieve.selection.cv.rules import CrossValidatedPath, likelihood_curves
from survsieve.selection.stability.frequencies import Frequencies
from survsieve.selection.stability.settings import Stability

Captioned = tuple[Figure, str]


@singledispatch
def path_figure(fit: object, method: Method, names: NDArray[np.str_]) -> Captioned | None:
    """For the types of fit that have one. `names` are those of all features."""
    return None


@path_figure.register
def _tuning(fit: CrossValidatedPath, method: Method, names: NDArray[np.str_]) -> Captioned:
    figure, ((curves, sizes),) = panels(1, 2, width=3.8, height=2.4)
    lambdas = fit.lambdas
    for label, tint, curve in zip(
        ("cvl", "pcvl"), ("#E69F00", "#CC79A7"), likelihood_curves(fit), strict=True
    ):
        curves.plot(lambdas, curve, color=tint, label=label)
        for axes in (curves, sizes):
            axes.axvline(lambdas[curve.argmax()], color=tint, linestyle=":")
    sizes.step(lambdas, fit.sizes, where="post", color="0.3")
    curves.set_ylabel("log likelihood")
    sizes.set_ylabel("selected features")
    curves.legend()
    lambda_axis(curves)
    lambda_axis(sizes)
    return figure, (
        "Cross-validated log likelihood (cvl), its penalized form (pcvl) and model size along lambda. Dotted lines "
        "mark the maxima. The path ends where cvl has clearly passed its best."
    )


@path_figure.register
def _frequencies(fit: Frequencies, method: Stability, names: NDArray[np.str_]) -> Captioned | None:
    if fit.paths is None:
        return None
    figure, ((axes,),) = panels(1, 1, width=6.5, height=2.9)
    paths, lambdas, threshold = fit.paths, fit.lambdas, method.threshold
    axes.plot(lambdas, paths.T, color="0.75", linewidth=0.7)
    height = 1.06
    for rank, row in enumerate(np.argsort(-fit.frequency, kind="stable")):
        stable = paths[row, -1] >= threshold
        if stable:
            axes.plot(lambdas, paths[row], color=colour(method))
        if rank < 3 or (stable and rank < 12):
            height = min(paths[row, -1], height - 0.05)
            axes.text(
                1.0,
                height,
                names[fit.features[row]],
                fontsize=7,
                va="center",
                transform=axes.get_yaxis_transform(),
            )
    axes.axhline(threshold, color="0.2", linestyle="--", linewidth=0.9)
    axes.set(ylim=(0, 1.02), ylabel="selection frequency", xmargin=0.01)
    lambda_axis(axes)
    return figure, "Stability paths of the features that end above 0.1. The dashed line is the threshold."
