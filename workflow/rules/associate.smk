# One gene at a time: its effect, its replication, its page, and its interaction with a treatment.
include: "associate_common.smk"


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
        curves="results/cohorts/{cohort}/associations/curves.tsv",
    log:
        "logs/cohorts/{cohort}/associations.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=2.5),
        runtime=minutes(20),
    params:
        seed=CONFIG.seed,
        code=code_of("association/associate_genes"),
    script:
        "../../scripts/association/associate_genes.py"


rule replicate_genes:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        external=external_cohort,
    output:
        table="results/cohorts/{cohort}/associations/{scheme}.tsv",
    log:
        "logs/cohorts/{cohort}/associations/{scheme}.log",
    wildcard_constraints:
        scheme="holdout|external-[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=4),
        runtime=minutes(20),
    params:
        rerun=lambda w: rerun_of(w.cohort, w.scheme).as_json(),
        fdr=lambda w: COHORTS[w.cohort].fdr,
        seed=CONFIG.seed,
        code=code_of("association/replicate_genes"),
    script:
        "../../scripts/association/replicate_genes.py"


rule draw_genes:
    input:
        table="results/cohorts/{cohort}/associations.tsv",
        facts="results/cohorts/{cohort}/associations.json",
        curves="results/cohorts/{cohort}/associations/curves.tsv",
        replications=gene_replications,
    output:
        section=figures("results/figures/cohorts/{cohort}/genes", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/genes.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=10),
        runtime=minutes(5),
    params:
        fdr=lambda w: COHORTS[w.cohort].fdr,
        alpha=lambda w: COHORTS[w.cohort].signal_alpha,
        schemes=lambda w: signal_schemes(w),
        code=code_of("association/draw_genes"),
    script:
        "../../scripts/association/draw_genes.py"


rule draw_gene:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        table="results/cohorts/{cohort}/associations.tsv",
    output:
        page="results/cohorts/{cohort}/genes/{gene}.pdf",
    log:
        "logs/cohorts/{cohort}/genes/{gene}.log",
    wildcard_constraints:
        gene="[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(800, per_input_mb=2),
        runtime=minutes(5),
    params:
        code=code_of("association/draw_gene"),
    script:
        "../../scripts/association/draw_gene.py"


rule find_interactions:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        scores="results/cohorts/{cohort}/signal_scores.tsv",
    output:
        genes=report(
            "results/cohorts/{cohort}/interactions.tsv",
            category="Cohort {cohort}",
            labels={"table": "interactions"},
        ),
        signals="results/cohorts/{cohort}/signal_interactions.tsv",
        facts="results/cohorts/{cohort}/interactions.json",
    log:
        "logs/cohorts/{cohort}/interactions.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=2.5),
        runtime=minutes(20),
    params:
        treatment=treatment_of,
        code=code_of("association/find_interactions"),
    script:
        "../../scripts/association/find_interactions.py"


rule draw_treatment:
    input:
        genes="results/cohorts/{cohort}/interactions.tsv",
        signals="results/cohorts/{cohort}/signal_interactions.tsv",
        facts="results/cohorts/{cohort}/interactions.json",
        names="results/cohorts/{cohort}/signals.tsv",
    output:
        section=figures("results/figures/cohorts/{cohort}/treatment", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/treatment.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=10),
        runtime=minutes(5),
    params:
        fdr=lambda w: COHORTS[w.cohort].fdr,
        code=code_of("association/draw_treatment"),
    script:
        "../../scripts/association/draw_treatment.py"
