from survsieve.cohort.store import load_names
from survsieve.selection.gene_table import write_groups, write_selection

# Cohorts that have an outcome, and so get gene lists.
ANALYSED = {name: cohort for name, cohort in COHORTS.items() if cohort.has_outcome}
EXTRA_TARGETS += [
    f"results/cohorts/{name}/groups/{method.name}.tsv"
    for name, cohort in ANALYSED.items()
    for method in methods_of(cohort).values()
    if method.finds_groups
]
LIST_CODE = fingerprint(reached(PACKAGE / "selection/gene_table.py"))


rule fit_cohort:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
    output:
        fit="results/cohorts/{cohort}/fits/{fit}.npz",
    log:
        "logs/cohorts/{cohort}/fits/{fit}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=4),
        runtime=minutes(20),
    params:
        fit=lambda w: FITS[w.fit],
        seed=CONFIG.seed,
        code=code_of("selection/fit_cohort"),
    script:
        "../../scripts/selection/fit_cohort.py"


# These two take a few milliseconds, so they run inside Snakemake itself (see profiles/default).
rule list_genes:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        fit=lambda w: f"results/cohorts/{w.cohort}/fits/{METHOD_FITS['cohort', w.cohort, w.method].id}.npz",
    output:
        genes=report(
            "results/cohorts/{cohort}/selection/{method}.tsv",
            category="Cohort {cohort}",
            labels={"gene list": "{method}"},
        ),
        facts="results/cohorts/{cohort}/selection/{method}.json",
    log:
        "logs/cohorts/{cohort}/selection/{method}.log",
    localrule: True
    threads: 0
    resources:
        mem_mb=200,
        runtime=1,
    params:
        method=lambda w: methods_of(COHORTS[w.cohort])[w.method].as_json(),
        family=lambda w: COHORTS[w.cohort].family,
        code=LIST_CODE,
    run:
        write_selection(*output, input.fit, params.method, params.family, load_names(input.cohort))


rule list_groups:
    input:
        facts="results/cohorts/{cohort}/selection/{method}.json",
    output:
        groups="results/cohorts/{cohort}/groups/{method}.tsv",
    log:
        "logs/cohorts/{cohort}/groups/{method}.log",
    localrule: True
    threads: 0
    resources:
        mem_mb=200,
        runtime=1,
    params:
        code=LIST_CODE,
    run:
        write_groups(output.groups, input.facts)


rule draw_gene_lists:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        associations="results/cohorts/{cohort}/associations.tsv",
        genes=lambda w: [
            f"results/cohorts/{w.cohort}/evidence/{m}.tsv" for m in methods_of(COHORTS[w.cohort])
        ],
        facts=lambda w: [
            f"results/cohorts/{w.cohort}/selection/{m}.json" for m in methods_of(COHORTS[w.cohort])
        ],
        fits=lambda w: [
            f"results/cohorts/{w.cohort}/fits/{m.fit.id}.npz" for m in methods_of(COHORTS[w.cohort]).values()
        ],
    output:
        section=directory("results/figures/cohorts/{cohort}/unique"),
        comparison=figures("results/figures/cohorts/{cohort}/lists", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/lists.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=2),
        runtime=minutes(5),
    params:
        methods=lambda w: methods_json(methods_of(COHORTS[w.cohort]).values()),
        code=code_of("selection/draw_gene_lists"),
    script:
        "../../scripts/selection/draw_gene_lists.py"
