# The independent signals behind the associated genes, and gene sets.
include: "signals_common.smk"


rule find_signals:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        sets=gene_set_files,
    output:
        signals=report(
            "results/cohorts/{cohort}/signals.tsv", category="Cohort {cohort}", labels={"table": "signals"}
        ),
        genes="results/cohorts/{cohort}/signal_genes.tsv",
        scores="results/cohorts/{cohort}/signal_scores.tsv",
        curves="results/cohorts/{cohort}/signals/curves.tsv",
        heat="results/cohorts/{cohort}/signals/heat_map.tsv",
        facts="results/cohorts/{cohort}/signals/signals.json",
    log:
        "logs/cohorts/{cohort}/signals.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=3),
        runtime=minutes(20),
    params:
        alpha=lambda w: COHORTS[w.cohort].signal_alpha,
        seed=CONFIG.seed,
        stamp=stamp_of(gene_set_files),
        code=code_of("signals/find_signals"),
    script:
        "../../scripts/signals/find_signals.py"


rule associate_gene_sets:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        sets=required_gene_sets,
    output:
        table=report(
            "results/cohorts/{cohort}/gene_sets.tsv",
            category="Cohort {cohort}",
            labels={"table": "gene sets"},
        ),
        facts="results/cohorts/{cohort}/signals/gene_sets.json",
    log:
        "logs/cohorts/{cohort}/gene_sets.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900, per_input_mb=3),
        runtime=minutes(20),
    params:
        stamp=stamp_of(gene_set_files),
        code=code_of("signals/associate_gene_sets"),
    script:
        "../../scripts/signals/associate_gene_sets.py"


rule replicate_signals:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        external=external_cohort,
        scores="results/cohorts/{cohort}/signal_scores.tsv",
    output:
        signals="results/cohorts/{cohort}/signals/{scheme}/signals.tsv",
        curves="results/cohorts/{cohort}/signals/{scheme}/curves.tsv",
    log:
        "logs/cohorts/{cohort}/signals/{scheme}.log",
    wildcard_constraints:
        scheme="holdout|external-[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=4),
        runtime=minutes(20),
    params:
        rerun=lambda w: rerun_of(w.cohort, w.scheme).as_json(),
        alpha=lambda w: COHORTS[w.cohort].signal_alpha,
        seed=CONFIG.seed,
        code=code_of("signals/replicate_signals"),
    script:
        "../../scripts/signals/replicate_signals.py"


rule draw_signals:
    input:
        signals="results/cohorts/{cohort}/signals.tsv",
        genes="results/cohorts/{cohort}/signal_genes.tsv",
        curves="results/cohorts/{cohort}/signals/curves.tsv",
        heat="results/cohorts/{cohort}/signals/heat_map.tsv",
        facts="results/cohorts/{cohort}/signals/signals.json",
        replications=signal_replications("signals.tsv"),
        replication_curves=signal_replications("curves.tsv"),
        sets=with_gene_sets("gene_sets.tsv"),
        set_facts=with_gene_sets("signals/gene_sets.json"),
    output:
        section=figures("results/figures/cohorts/{cohort}/signals", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/signals.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=4),
        runtime=minutes(5),
    params:
        family=lambda w: COHORTS[w.cohort].family,
        fdr=lambda w: COHORTS[w.cohort].fdr,
        schemes=signal_schemes,
        code=code_of("signals/draw_signals"),
    script:
        "../../scripts/signals/draw_signals.py"
