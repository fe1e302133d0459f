"""A cohort's keys for the evidence beside its gene lists."""

from survsieve.config.base import Settings


class EvidenceKeys(Settings):
    """Keys of a cohort."""
