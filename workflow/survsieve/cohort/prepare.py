"""Join a cohort's expression and clinical values into a data set."""

import numpy as np
import pandas as pd

from survsieve.cohort import gse10846
from survsieve.cohort.store import PreparedCohort
from survsieve.config.cohorts import Cohort
from survsieve.data import make_dataset, survival_array


def prepare_cohort(settings: Cohort) -> tuple[PreparedCohort, pd.DataFrame]:
    """The cohort, and a table that accounts for every sample."""
    expression, clinical = gse10846.load()
    y = survival_array(clinical["status"].to_numpy() == "dead", clinical["years"].to_numpy())
    data = make_dataset(expression, y, strata=clinical[list(settings.strata)], ties=settings.ties)
    samples = clinical.index.to_numpy(str)
    account = {
        "sample": samples,
        "time": data.y,
        "event": data.event.astype(int),
        "included": True,
        "reason": "",
    }
    cohort = PreparedCohort(data, samples, np.full(data.p, ""), clinical.to_dict("list"), [gse10846.SOURCE])
    return cohort, pd.DataFrame(account)
