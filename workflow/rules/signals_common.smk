def gene_set_files(wildcards):
    """The cohort's GMT file, or none."""
    return list(filter(None, [COHORTS[wildcards.cohort].gene_sets]))


def required_gene_sets(wildcards):
    if not gene_set_files(wildcards):
        raise WorkflowError(f"cohort {wildcards.cohort} needs the key gene_sets, which names a GMT file")
    return gene_set_files(wildcards)


def with_gene_sets(file):
    return lambda w: [f"results/cohorts/{w.cohort}/{file}" for _ in gene_set_files(w)]


def signal_schemes(wildcards):
    """The validation schemes that have test samples of their own."""
    schemes = COHORTS[wildcards.cohort].validations
    return {name: rerun.as_json() for name, rerun in schemes.items() if rerun.holdout or rerun.external}


def signal_replications(file):
    return lambda w: [f"results/cohorts/{w.cohort}/signals/{scheme}/{file}" for scheme in signal_schemes(w)]


EXTRA_TARGETS += [f"results/cohorts/{name}/signals.tsv" for name in ANALYSED]
EXTRA_TARGETS += [f"results/cohorts/{name}/gene_sets.tsv" for name, own in ANALYSED.items() if own.gene_sets]
