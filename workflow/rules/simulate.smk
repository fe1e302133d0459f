SECTIONS += [(f"study {name}", 10, f"results/figures/simulations/{name}") for name in STUDIES]
SIMULATION_CODE = FIT_CODE + fingerprint("simulation")


rule fit_scenario:
    input:
        unpack(lambda w: real_covariates(scenario_of(w))),
    output:
        fits="results/simulations/{study}/{scenario}/fits/{fit}.npz",
    log:
        "logs/simulations/{study}/{scenario}/fits/{fit}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(30),
    params:
        scenario=lambda w: scenario_of(w).as_json(),
        fit=lambda w: FITS[w.fit],
        sampling=lambda w: json.dumps({"replicates": STUDIES[w.study].replicates, "seed": CONFIG.seed}),
        code=SIMULATION_CODE,
    script:
        "../../scripts/fit_scenario.py"


rule score_method:
    input:
        fits=lambda w: f"results/simulations/{w.study}/{w.scenario}/fits/{METHOD_FITS['study', w.study, w.method].id}.npz",
    output:
        scores="results/simulations/{study}/{scenario}/{method}.tsv",
    log:
        "logs/simulations/{study}/{scenario}/{method}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=minutes(2),
    params:
        method=lambda w: methods_of(STUDIES[w.study])[w.method].as_json(),
        code=SIMULATION_CODE,
    script:
        "../../scripts/score_method.py"


rule summarize_study:
    input:
        scores=lambda w: [
            f"results/simulations/{w.study}/{scenario}/{method}.tsv"
            for scenario in STUDIES[w.study].scenarios
            for method in methods_of(STUDIES[w.study])
        ],
    output:
        summary=report(
            "results/simulations/{study}/summary.tsv", category="Study {study}", labels={"table": "summary"}
        ),
    log:
        "logs/simulations/{study}/summary.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        study=lambda w: STUDIES[w.study].layout_json(),
        methods=lambda w: json.dumps(list(methods_of(STUDIES[w.study]))),
        code=SIMULATION_CODE,
    script:
        "../../scripts/summarize_study.py"


rule draw_study:
    input:
        summary="results/simulations/{study}/summary.tsv",
        example=lambda w: example_fit(STUDIES[w.study]),
    output:
        section=figures("results/figures/simulations/{study}", "Study {study}"),
    log:
        "logs/figures/simulations/{study}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600),
        runtime=minutes(10),
    params:
        grid=lambda w: json.dumps(list(STUDIES[w.study].grid)),
        methods=lambda w: methods_json(methods_of(STUDIES[w.study]).values()),
        code=FIGURE_CODE,
    script:
        "../../scripts/draw_study.py"
