EXTRA_TARGETS += [f"results/cohorts/{name}/expression.tsv.gz" for name in COHORTS]
SECTIONS += [
    (
        (f"cohort {name}", 15, f"results/figures/cohorts/{name}/samples")
        if cohort.has_outcome
        else (f"cohort {name}", 5, f"results/figures/cohorts/{name}/matrix")
    )
    for name, cohort in COHORTS.items()
]


rule list_cohort_fields:
    input:
        unpack(cohort_files("series", "expression", "clinical")),
    output:
        fields="results/cohorts/{cohort}/fields.tsv",
    log:
        "logs/cohorts/{cohort}/fields.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        settings=cohort_keys(SourceKeys),
        code=SOURCE_CODE,
    script:
        "../../scripts/list_fields.py"


rule write_expression:
    input:
        unpack(cohort_files("series", "arrays", "expression", "clinical")),
    output:
        expression="results/cohorts/{cohort}/expression.tsv.gz",
        notes="results/cohorts/{cohort}/expression.txt",
    log:
        "logs/cohorts/{cohort}/expression.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, per_input_mb=6),
        runtime=minutes(15),
    params:
        settings=cohort_keys(SourceKeys),
        code=SOURCE_CODE,
    script:
        "../../scripts/write_expression.py"


rule prepare_cohort:
    input:
        unpack(cohort_files()),
    output:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
        features="results/cohorts/{cohort}/features.tsv",
    log:
        "logs/cohorts/{cohort}/prepare.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, per_input_mb=9),
        runtime=minutes(10),
    params:
        settings=cohort_keys(Preparation),
        code=SOURCE_CODE,
    script:
        "../../scripts/prepare_cohort.py"


rule find_components:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
    output:
        scores="results/cohorts/{cohort}/component_scores.tsv",
        table="results/cohorts/{cohort}/components.tsv",
    log:
        "logs/cohorts/{cohort}/components.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300, per_input_mb=2),
        runtime=minutes(5),
    params:
        code=fingerprint("cohort/components.py"),
    script:
        "../../scripts/find_components.py"


rule draw_samples:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
        scores="results/cohorts/{cohort}/component_scores.tsv",
        table="results/cohorts/{cohort}/components.tsv",
    output:
        section=figures("results/figures/cohorts/{cohort}/samples", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/samples.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400, per_input_mb=1.5),
        runtime=minutes(5),
    params:
        settings=cohort_keys(SampleKeys),
        code=FIGURE_CODE,
    script:
        "../../scripts/draw_samples.py"


rule describe_matrix:
    input:
        notes="results/cohorts/{cohort}/expression.txt",
    output:
        section=directory("results/figures/cohorts/{cohort}/matrix"),
    log:
        "logs/figures/cohorts/{cohort}/matrix.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=minutes(2),
    params:
        code=FIGURE_CODE,
    script:
        "../../scripts/describe_matrix.py"
