"""Ridge without cross-validation, for studies that only count what it keeps."""

import numpy as np

from survsieve.data import Dataset
from survsieve.models.ridge import PilotRidge
from survsieve.models.solver.problem import Design
from survsieve.selection.cv.settings import UntunedRidgeFit
from survsieve.selection.ranked_list import Coefficients


def fit(data: Dataset, settings: UntunedRidgeFit, generator: np.random.Generator) -> Coefficients:
    design = Design(data)
    coef = PilotRidge(design).coef(np.ones(data.n, bool)) * design.inverse_scale
    return Coefficients.ranked(coef, design.deviation)
