import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.base import parse
from survsieve.config.cohorts import Cohort
from survsieve.errors import InputError

SURVIVAL = {"time": "days", "status": {"column": "vital", "event": ["Dead"], "censored": ["Alive"]}}


class Study:
    """Forty patients' tables in the working directory, to be edited and then prepared."""

    def __init__(self):
        self.rng = np.random.default_rng(2)
        ids = [f"S{number}" for number in range(40)]
        self.days, self.dead = 37 * np.arange(40) + 20, np.arange(40) % 5 < 3
        self.values = pd.DataFrame(
            self.rng.normal(8, 1, (60, 40)).round(3), [f"G{j}" for j in range(60)], ids
        )
        vital = np.where(self.dead, "Dead", "Alive")
        self.clinical = pd.DataFrame({"sample": ids, "days": self.days, "vital": vital}, dtype=object)

    def rename(self, measured, described=None):
        self.values.columns = measured
        self.clinical["sample"] = measured if described is None else described

    def write(self):
        self.values.to_csv("expr.tsv", sep="\t")
        self.clinical.to_csv("clinical.tsv", sep="\t", index=False)

    def prepare(self, **keys):
        self.write()
        files = {"expression": "expr.tsv", "clinical": "clinical.tsv"}
        settings = parse(Cohort, {"name": "c", **files, **SURVIVAL, **keys})
        cohort, self.samples, features = prepare_cohort(settings, settings.files)
        self.reasons = self.samples.loc[~self.samples["included"]].set_index("sample")["reason"].to_dict()
        self.dropped = features.loc[~features["included"]].set_index("input")["reason"].to_dict()
        self.notes = " ".join(cohort.notes)
        return cohort

    def is_right(self, **keys):
        """Each patient has his own profile, time and status."""
        cohort = self.prepare(**keys)
        np.testing.assert_allclose(cohort.data.X, self.values.iloc[:, :40].T)
        assert (cohort.data.y.tolist(), cohort.data.event.tolist()) == (
            self.days.tolist(),
            self.dead.tolist(),
        )
        return cohort

    def refuses(self, cause, **keys):
        with pytest.raises(InputError, match=cause):
            self.prepare(**keys)


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Study()
