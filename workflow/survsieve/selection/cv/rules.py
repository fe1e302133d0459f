"""Rules that choose a lambda from the cross-validated path."""

from dataclasses import dataclass

import numpy as np

from survsieve.config.methods import Method
from survsieve.data import Floats
from survsieve.selection.choice import Choice, PathFit
from survsieve.selection.ranked_list import Coefficients, choose

NO_GAIN = "No model predicted held-out samples better than the model without features."


@dataclass(frozen=True, kw_only=True)
class CrossValidatedPath(PathFit):
    deviance: Floats  # held out, per unit
    deviance_se: Floats
    units: int  # events, or samples


def minimum(fit: CrossValidatedPath, settings: Method) -> Choice:
    return fit.choose(int(fit.deviance.argmin()), NO_GAIN)


def one_standard_error(fit: CrossValidatedPath, settings: Method) -> Choice:
    best = fit.deviance.argmin()
    point = int(np.argmax(fit.deviance <= fit.deviance[best] + fit.deviance_se[best]))
    return fit.choose(point, "The model without features predicts within one standard error of the best.")


def likelihood_curves(fit: CrossValidatedPath) -> tuple[Floats, Floats]:
    """cvl and pcvl: the latter charges each feature an equal share of what the best model gains."""
    cvl, sizes = -fit.deviance * fit.units / 2, fit.sizes
    best = cvl.argmax()
    if sizes[best] == 0:
        return cvl, cvl
    empty = cvl[sizes == 0].max() if (sizes == 0).any() else cvl[0]
    return cvl, cvl - sizes * (cvl[best] - empty) / sizes[best]


def pcvl(fit: CrossValidatedPath, settings: Method) -> Choice:
    curve = likelihood_curves(fit)[1]
    # Both ends tie by construction, so rounding must not decide; ties go to the smaller lambda.
    tied = np.flatnonzero(curve >= curve.max() - 1e-12 * abs(curve.max()))
    return fit.choose(int(tied[-1]), NO_GAIN)


def ridge(fit: CrossValidatedPath | Coefficients, settings: Method) -> Choice:
    return choose(fit, settings) if isinstance(fit, Coefficients) else minimum(fit, settings)
