"""One study of a pool."""

from dataclasses import dataclass

import pandas as pd

from survsieve.cohort.store import PreparedCohort
from survsieve.config.cohorts import Cohort


@dataclass(frozen=True)
class Member:
    settings: Cohort
    cohort: PreparedCohort
    samples: pd.DataFrame  # its samples.tsv
    features: pd.DataFrame  # its features.tsv

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def values_origin(self) -> str:
        """Equal for members that are subsets of one matrix, whose ids therefore mean the same."""
        return self.settings.as_json(
            "embedded", "geo", "platform", "cbioportal", "gdc", "expression", "cel", "sheet"
        )

    @property
    def clinical_origin(self) -> str:
        return self.settings.as_json("clinical", "sheet") if self.settings.clinical else self.values_origin
