rule prepare_cohort:
    output:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
    log:
        "logs/cohorts/{cohort}/prepare.log",
    params:
        settings=lambda w: COHORTS[w.cohort].as_json("name", "embedded", "family", "ties", "strata"),
        code=fingerprint("data.py", "cohort"),
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/prepare_cohort.py"
