"""Ridge without cross-validation, for studies that only count what it keeps."""

import numpy as np

from survsieve.config.fits import UntunedRidgeFit
from survsieve.data import Dataset
from survsieve.models.problem import Design
from survsieve.models.ridge import PilotRidge
from survsieve.selection.choice import Arrays
from survsieve.selection.listed import describe_coefficients


def fit(data: Dataset, settings: UntunedRidgeFit, generator: np.random.Generator) -> Arrays:
    design = Design(data)
    coef = PilotRidge(design).coef(np.ones(data.n, bool)) * design.inverse_scale
    return describe_coefficients(coef, design.deviation)
