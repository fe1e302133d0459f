"""A cohort's keys for raw arrays."""

from survsieve.config.base import Settings


class ArrayKeys(Settings):
    """Keys of a cohort."""


class ArraySources(Settings):
    """Top-level keys."""
