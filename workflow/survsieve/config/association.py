"""A cohort's keys for its associations, signals and gene sets."""

from pydantic import Field

from survsieve.config.base import Settings

LEAST_ALPHA = 1e-4  # a permutation test takes 2 / alpha draws


class AssociationKeys(Settings):
    fdr: float = Field(
        0.1, gt=0, lt=1, description="the q-value up to which genes and gene sets are reported"
    )
    signal_alpha: float = Field(
        0.1, ge=LEAST_ALPHA, lt=1, description="the level at which a further signal is accepted"
    )
    gene_sets: str | None = Field(
        None, description="a GMT file of gene sets, to test and to label the signals by"
    )
    treatment: str | None = Field(
        None, description="a clinical column with two arms; also test which genes change its effect"
    )
