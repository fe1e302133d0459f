from survsieve.config.preparation import Preparation, SampleKeys, SourceKeys


def cohort_keys(group):
    return lambda wildcards: COHORTS[wildcards.cohort].as_json(*group.model_fields)


def cohort_files(*roles):
    """An input function: those of a cohort's files that have these roles, by role."""
    return lambda w: {
        role: file
        for role, file in COHORTS[w.cohort].files.items()
        if not roles or role.partition("_")[0] in roles
    }
