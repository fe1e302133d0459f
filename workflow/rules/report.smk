include: "report_common.smk"


rule describe_patients:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        samples="results/cohorts/{cohort}/samples.tsv",
        features="results/cohorts/{cohort}/features.tsv",
    output:
        table="results/cohorts/{cohort}/characteristics.tsv",
        section=figures("results/figures/cohorts/{cohort}/patients", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/patients.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400, per_input_mb=1.5),
        runtime=minutes(5),
    params:
        columns=described_columns,
        code=code_of("report/describe_patients"),
    script:
        "../../scripts/report/describe_patients.py"


rule gather_tables:
    input:
        tables=lambda w: list(supplement(w).values()),
        associations="results/cohorts/{cohort}/associations.tsv",
        members="results/cohorts/{cohort}/signal_genes.tsv",
        lists=lambda w: [
            f"results/cohorts/{w.cohort}/selection/{name}.tsv" for name in methods_of(COHORTS[w.cohort])
        ],
    output:
        workbook="results/cohorts/{cohort}/supplement.xlsx",
        section=directory("results/figures/cohorts/{cohort}/lookup"),
    log:
        "logs/cohorts/{cohort}/supplement.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400, per_input_mb=8),
        runtime=minutes(10),
    params:
        tables=lambda w: json.dumps(list(supplement(w).items())),
        family=lambda w: COHORTS[w.cohort].family,
        code=code_of("report/gather_tables"),
    script:
        "../../scripts/report/gather_tables.py"


rule write_methods:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        evidence="results/cohorts/{cohort}/evidence.tsv",
        scores=each_scheme("scores.tsv"),
        sections=sections_with_methods,
    output:
        section=figures("results/figures/cohorts/{cohort}/methods", "Cohort {cohort}"),
        text="results/cohorts/{cohort}/methods.txt",
    log:
        "logs/figures/cohorts/{cohort}/methods.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400, per_input_mb=2),
        runtime=minutes(5),
    params:
        methods=cohort_methods,
        settings=lambda w: COHORTS[w.cohort].as_json(*EvidenceKeys.model_fields),
        arrays=cohort_keys(ArrayKeys),
        seed=CONFIG.seed,
        code=code_of("report/write_methods"),
    script:
        "../../scripts/report/write_methods.py"


rule write_report:
    input:
        RECORDS,
        LAST_FAILURE,
        sections=SECTIONS,
    output:
        page=report("results/report.html", category="Report"),
        settings="results/config.yaml",
    log:
        "logs/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        settings=lambda w: CONFIG.as_yaml(),
        code=code_of("report/write_report"),
    script:
        "../../scripts/report/write_report.py"
