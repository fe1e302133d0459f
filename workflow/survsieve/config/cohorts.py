"""Cohorts of real samples."""

from typing import Literal

from survsieve.config.arrays import ArrayKeys
from survsieve.config.base import Family, Name, Ties
from survsieve.config.evidence import EvidenceKeys
from survsieve.config.methods import Methods
from survsieve.config.networks import CohortNetworkKeys


class Cohort(ArrayKeys, EvidenceKeys, CohortNetworkKeys):
    name: Name
    embedded: Literal["gse10846"]
    family: Family = "cox"
    ties: Ties = "breslow"
    strata: tuple[Literal["arm"], ...] = ()
    methods: Methods | None = None

    @property
    def has_outcome(self) -> bool:
        return True
