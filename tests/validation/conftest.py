import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.store import PreparedCohort
from survsieve.data import make_dataset, survival_array


def _cohort(seed=0, n=160, p=30, family="cox", effect=1.0, adjusted=False):
    """Features 0 and 1 carry `effect`. Age acts on the outcome and on feature 2; site is a batch."""
    generator = np.random.default_rng(seed)
    X, age, site = generator.normal(size=(n, p)), generator.normal(size=n), np.arange(n) % 2
    predictor = effect * (X[:, 0] - X[:, 1]) + age + site
    X[:, 2] += 2 * age
    X[:, 3:6] += 3 * site[:, None]
    if family == "cox":
        death, censoring = generator.exponential(np.exp(-predictor)), generator.exponential(2, n)
        y = survival_array(death <= censoring, np.minimum(death, censoring))
    else:
        y = predictor + generator.logistic(size=n)
        y = y > 0 if family == "binomial" else y
    frame = pd.DataFrame(X, columns=[f"g{j}" for j in range(p)])
    data = make_dataset(frame, y, family, pd.DataFrame({"age": age}) if adjusted else None, site)
    clinical = {"age": age.tolist(), "site": ["AB"[code] for code in site]}
    return PreparedCohort(data, np.array([f"s{seed}-{i}" for i in range(n)]), np.full(p, ""), clinical, [])


@pytest.fixture
def make_cohort():
    return _cohort
