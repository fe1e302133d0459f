from survsieve.config.preparation import Preparation, SampleKeys, SourceKeys
from survsieve.io.sizes import estimate_values

MATRIX_ROLES = ("series", "arrays", "expression", "cbioportal", "gdc")


def cohort_keys(group):
    return lambda wildcards: COHORTS[wildcards.cohort].as_json(*group.model_fields)


def cohort_files(*roles):
    """An input function: those of a cohort's files that have these roles, by role."""
    return lambda w: {
        role: file
        for role, file in COHORTS[w.cohort].files.items()
        if not roles or role.partition("_")[0] in roles
    }


def reading_memory(copies):
    """For a job that holds a cohort's matrix so many times, at 8 bytes a value, and its clinical cells as text."""

    def megabytes(wildcards):
        cohort = COHORTS[wildcards.cohort]
        files, cells = cohort.files, sum(map(estimate_values, cohort.clinical))
        values = max([0, *(estimate_values(files[role]) for role in MATRIX_ROLES if role in files)])
        return 600 + (8 * copies * values + 120 * cells) / 1e6

    return memory(megabytes)
