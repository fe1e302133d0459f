def gene_replications(wildcards):
    return [
        f"results/cohorts/{wildcards.cohort}/associations/{name}.tsv" for name in signal_schemes(wildcards)
    ]


def treatment_of(wildcards):
    if not COHORTS[wildcards.cohort].treatment:
        raise WorkflowError(
            f"cohort {wildcards.cohort} needs the key treatment, which names a clinical column"
        )
    return COHORTS[wildcards.cohort].treatment


EXTRA_TARGETS += [f"results/cohorts/{name}/associations.tsv" for name in ANALYSED]
EXTRA_TARGETS += [
    f"results/cohorts/{name}/interactions.tsv" for name, own in ANALYSED.items() if own.treatment
]
