from survsieve.config.arrays import ArrayKeys
from survsieve.config.evidence import EvidenceKeys


def rerun_of(cohort, name):
    reruns = COHORTS[cohort].controls | COHORTS[cohort].validations
    if name not in reruns:
        raise WorkflowError(f"the config of cohort {cohort} does not ask for {name}")
    return reruns[name]


def rerun_fits(cohort, name, method):
    """An external cohort tests the cohort's own lists, so it needs no fit of its own."""
    folder = "fits" if rerun_of(cohort, name).external else f"fits/{name}"
    return f"results/cohorts/{cohort}/{folder}/{method.fit.id}.npz"


def each_method(path):
    """An input function: a cohort's file for each of its methods."""
    return lambda w: [
        f"results/cohorts/{w.cohort}/{path.format(name)}" for name in methods_of(COHORTS[w.cohort])
    ]


def each_scheme(file):
    return lambda w: [
        f"results/cohorts/{w.cohort}/validation/{scheme}/{file}" for scheme in COHORTS[w.cohort].validations
    ]


def cohort_methods(wildcards):
    return methods_json(methods_of(COHORTS[wildcards.cohort]).values())


def rerun_json(cohort):
    return lambda w: rerun_of(cohort, w.rerun).as_json()


def control_fits(cohort):
    """By kind of rerun, the file of fits that each method reads."""
    methods = methods_of(COHORTS[cohort]).values()
    return {kind: [rerun_fits(cohort, kind, own) for own in methods] for kind in COHORTS[cohort].controls}


def listed_evidence(cohort, method):
    return report(
        f"results/cohorts/{cohort}/evidence/{method}.tsv",
        category=f"Cohort {cohort}",
        labels={"gene list": f"{method}, with evidence"},
    )


def external_cohort(wildcards):
    other = rerun_of(wildcards.cohort, wildcards.scheme).external
    return [f"results/cohorts/{other}/cohort.npz"] if other else []


def external_cohorts(wildcards):
    return [f"results/cohorts/{other}/cohort.npz" for other in COHORTS[wildcards.cohort].external]


def schemes_json(wildcards):
    schemes = COHORTS[wildcards.cohort].validations
    return json.dumps({name: rerun.model_dump(mode="json") for name, rerun in schemes.items()})


def leading_scores(wildcards):
    files = each_scheme("scores.tsv")(wildcards)
    if not files:
        raise WorkflowError(
            f"cohort {wildcards.cohort} has no nested_folds, holdout or external to validate on"
        )
    return files[0]


EXTRA_TARGETS += [
    f"results/cohorts/{name}/validation.tsv" for name, own in ANALYSED.items() if own.validations
]
