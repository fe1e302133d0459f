SCANNED = {name: cohort for name, cohort in COHORTS.items() if cohort.summarization != "submitted"}


def scanned(condition):
    """A constraint to those cohorts with raw arrays for which a rule is the right one."""
    return one_of(name for name, cohort in SCANNED.items() if condition(cohort))


def geo_samples(wildcards):
    return (
        {"samples": f"results/cohorts/{wildcards.cohort}/geo_samples.tsv"}
        if SCANNED[wildcards.cohort].geo
        else {}
    )


def chip_file(wildcards, key):
    """The user's CDF or frozen vectors, or else the package fetched for them."""
    return (
        getattr(SCANNED[wildcards.cohort], key)
        or f"results/cohorts/{wildcards.cohort}/arrays/packages/{key}.tar.gz"
    )


def array_file(key):
    return lambda w: list(filter(None, [getattr(SCANNED[w.cohort], key)]))


def matched_vectors(wildcards):
    """Unless they are trained, the vectors can be checked before any array is downloaded."""
    cohort = SCANNED[wildcards.cohort]
    return (
        ["results/cohorts/{cohort}/arrays/vectors.npz"]
        if cohort.summarization == "frma" and not cohort.train_vectors
        else []
    )


def estimator_batches(wildcards):
    cohort = SCANNED[wildcards.cohort]
    return {"batches": cohort.batches} if cohort.batches and cohort.frma_estimator == "batch" else {}


# A few copies of the matrix, which has 0.44 MB per array of HG-U133 Plus 2.
MATRIX_MEMORY = memory(lambda w: 600 + 1.3 * line_count(f"results/cohorts/{w.cohort}/arrays/arrays.tsv"))
