"""Keys for networks."""

from survsieve.config.base import Settings


class CohortNetworkKeys(Settings):
    """Keys of a cohort."""


class NetworkKeys(Settings):
    """Top-level keys."""
