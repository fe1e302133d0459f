EXTRA_TARGETS += [f"results/cohorts/{name}/associations.tsv" for name in ANALYSED]


rule associate_genes:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
    output:
        table=report(
            "results/cohorts/{cohort}/associations.tsv",
            category="Cohort {cohort}",
            labels={"table": "associations"},
        ),
        facts="results/cohorts/{cohort}/associations.json",
    log:
        "logs/cohorts/{cohort}/associations.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, per_input_mb=2.5),
        runtime=minutes(20),
    params:
        seed=CONFIG.seed,
        code=code_of("association/associate_genes"),
    script:
        "../../scripts/association/associate_genes.py"
