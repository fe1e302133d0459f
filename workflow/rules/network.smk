include: "network_common.smk"


rule gather_cohort_nodes:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        lists=lambda w: [f"results/cohorts/{w.cohort}/selection/{m}.tsv" for m in network_methods(w)],
        associations=network_fallback,
    output:
        data="results/cohorts/{cohort}/network/nodes.npz",
        nodes="results/cohorts/{cohort}/network/nodes.tsv",
    log:
        "logs/cohorts/{cohort}/network/nodes.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=2),
        runtime=minutes(5),
    params:
        genes=lambda w: COHORTS[w.cohort].network.as_json(*GeneKeys.model_fields),
        methods=network_methods,
        columns=lambda w: label_columns(COHORTS[w.cohort].network),
        code=code_of("networks/gather_cohort_nodes"),
    script:
        "../../scripts/networks/gather_cohort_nodes.py"


rule gather_table_nodes:
    input:
        RECORDS,
        files=table_files,
    output:
        data="results/networks/{network_table}/nodes.npz",
        nodes="results/networks/{network_table}/nodes.tsv",
    log:
        "logs/networks/{network_table}/nodes.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500, per_input_mb=12),
        runtime=minutes(5),
    params:
        stamp=stamp_of(table_files),
        table=lambda w: TABLES[w.network_table].as_json(*TableKeys.model_fields),
        columns=lambda w: label_columns(TABLES[w.network_table]),
        serial=lambda w: TABLES[w.network_table].autocorrelated,
        code=code_of("networks/gather_table_nodes"),
    script:
        "../../scripts/networks/gather_table_nodes.py"


rule estimate_network:
    input:
        data="results/{network}/nodes.npz",
        nodes="results/{network}/nodes.tsv",
    output:
        edges="results/{network}/{estimator}.tsv",
        pairs="results/{network}/{estimator}.pairs.tsv",
        graph="results/{network}/{estimator}.graphml",
        facts="results/{network}/{estimator}.json",
    log:
        "logs/{network}/{estimator}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=PAIR_MEMORY,
        runtime=minutes(estimation_minutes),
    params:
        tuning=lambda w: NETWORKS[w.network].tuning(w.estimator).as_json(),
        serial=lambda w: NETWORKS[w.network].autocorrelated,
        seed=CONFIG.seed,
        code=code_of("networks/estimate_network"),
    script:
        "../../scripts/networks/estimate_network.py"


rule compare_network_groups:
    input:
        data="results/{network}/nodes.npz",
    output:
        table="results/{network}/groups.tsv",
    log:
        "logs/{network}/groups.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=PAIR_MEMORY,
        runtime=minutes(10),
    params:
        settings=group_settings,
        code=code_of("networks/compare_network_groups"),
    script:
        "../../scripts/networks/compare_network_groups.py"


rule judge_clustering:
    input:
        data="results/{network}/nodes.npz",
    output:
        facts="results/{network}/clustering.json",
    log:
        "logs/{network}/clustering.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=PAIR_MEMORY,
        runtime=minutes(30),
    params:
        settings=lambda w: (NETWORKS[w.network].clustering or ClusteringTest()).as_json(),
        seed=CONFIG.seed,
        code=code_of("networks/judge_clustering"),
    script:
        "../../scripts/networks/judge_clustering.py"


rule draw_network:
    input:
        unpack(network_results),
        data="results/{network}/nodes.npz",
        nodes="results/{network}/nodes.tsv",
    output:
        section=figures("results/figures/{network}", "Networks"),
    log:
        "logs/figures/{network}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=PAIR_MEMORY,
        runtime=minutes(10),
    params:
        settings=lambda w: NETWORKS[w.network].as_json(*NetworkSettings.model_fields),
        title=lambda w: NETWORK_TITLES[w.network],
        code=code_of("networks/draw_network"),
    script:
        "../../scripts/networks/draw_network.py"


rule run_network_study:
    input:
        RECORDS,
    output:
        replicates="results/network_studies/{recovery}/replicates.tsv",
        summary="results/network_studies/{recovery}/summary.tsv",
    log:
        "logs/network_studies/{recovery}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900),
        runtime=minutes(60),
    params:
        study=lambda w: RECOVERIES[w.recovery].as_json(),
        seed=CONFIG.seed,
        code=code_of("networks/run_network_study"),
    script:
        "../../scripts/networks/run_network_study.py"


rule draw_network_study:
    input:
        summary="results/network_studies/{recovery}/summary.tsv",
    output:
        section=figures("results/figures/network_studies/{recovery}", "Networks"),
    log:
        "logs/figures/network_studies/{recovery}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        study=lambda w: RECOVERIES[w.recovery].as_json(),
        code=code_of("networks/draw_network_study"),
    script:
        "../../scripts/networks/draw_network_study.py"
