from survsieve.config.arrays import ArrayKeys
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


def of_members(file):
    return lambda w: [f"results/cohorts/{name}/{file}" for name in COHORTS[w.cohort].pool]


def pool_keys(wildcards):
    """The pool's keys, and then each member's."""
    keys = ("name", "pool", "treatment", "clinical_model", *Preparation.model_fields, *ArrayKeys.model_fields)
    pool = COHORTS[wildcards.cohort]
    return [cohort.as_json(*keys) for cohort in (pool, *map(COHORTS.get, pool.pool))]


def reading_memory(copies):
    """For a job that holds a cohort's matrix so many times, at 8 bytes a value, and its clinical cells as text."""

    def megabytes(wildcards):
        cohort = COHORTS[wildcards.cohort]
        files, cells = cohort.files, sum(map(estimate_values, cohort.clinical))
        values = max([0, *(estimate_values(files[role]) for role in MATRIX_ROLES if role in files)])
        return 600 + (8 * copies * values + 120 * cells) / 1e6

    return memory(megabytes)
