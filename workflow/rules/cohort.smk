USERS_SOURCES = ("expression", "clinical", "cbioportal", "gdc")
SINGLE_COHORT = one_of(name for name, cohort in COHORTS.items() if not cohort.pool)
EXTRA_TARGETS += [f"results/cohorts/{name}/expression.tsv.gz" for name in COHORTS]


rule list_cohort_fields:
    input:
        RECORDS,
        unpack(cohort_files("series", *USERS_SOURCES)),
    output:
        fields="results/cohorts/{cohort}/fields.tsv",
    log:
        "logs/cohorts/{cohort}/fields.log",
    wildcard_constraints:
        cohort=SINGLE_COHORT,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=reading_memory(1.2),
        runtime=minutes(5),
    params:
        settings=cohort_keys(SourceKeys),
        stamp=stamp_of(cohort_files(*USERS_SOURCES)),
        code=code_of("cohort/list_fields"),
    script:
        "../../scripts/cohort/list_fields.py"


rule write_expression:
    input:
        RECORDS,
        unpack(cohort_files("series", "arrays", *USERS_SOURCES)),
    output:
        expression="results/cohorts/{cohort}/expression.tsv.gz",
        notes="results/cohorts/{cohort}/expression.txt",
    log:
        "logs/cohorts/{cohort}/expression.log",
    wildcard_constraints:
        cohort=SINGLE_COHORT,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=reading_memory(2.2),
        runtime=minutes(15),
    params:
        settings=cohort_keys(SourceKeys),
        stamp=stamp_of(cohort_files(*USERS_SOURCES)),
        code=code_of("cohort/write_expression"),
    script:
        "../../scripts/cohort/write_expression.py"


rule prepare_cohort:
    input:
        RECORDS,
        unpack(cohort_files()),
    output:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
        features="results/cohorts/{cohort}/features.tsv",
    log:
        "logs/cohorts/{cohort}/prepare.log",
    wildcard_constraints:
        cohort=SINGLE_COHORT,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=reading_memory(2.5),
        runtime=minutes(10),
    params:
        settings=cohort_keys(Preparation),
        stamp=stamp_of(cohort_files()),
        code=code_of("cohort/prepare_cohort"),
    script:
        "../../scripts/cohort/prepare_cohort.py"


rule pool_cohorts:
    input:
        cohorts=of_members("cohort.npz"),
        samples=of_members("samples.tsv"),
        features=of_members("features.tsv"),
    output:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
        features="results/cohorts/{cohort}/features.tsv",
        fields="results/cohorts/{cohort}/fields.tsv",
        expression="results/cohorts/{cohort}/expression.tsv.gz",
    log:
        "logs/cohorts/{cohort}/prepare.log",
    wildcard_constraints:
        cohort=one_of(name for name, cohort in COHORTS.items() if cohort.pool),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, per_input_mb=8),
        runtime=minutes(15),
    params:
        settings=pool_keys,
        code=code_of("cohort/pool_cohorts"),
    script:
        "../../scripts/cohort/pool_cohorts.py"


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
        code=code_of("cohort/find_components"),
    script:
        "../../scripts/cohort/find_components.py"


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
        code=code_of("cohort/draw_samples"),
    script:
        "../../scripts/cohort/draw_samples.py"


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
        code=code_of("cohort/describe_matrix"),
    script:
        "../../scripts/cohort/describe_matrix.py"
