STUDY_FITS = {
    name: json.dumps(sorted({method.fit.described() for method in methods_of(study).values()}))
    for name, study in STUDIES.items()
}


# Starting Numba costs as much as 15 replicates, so one job makes every kind of fit that a scenario's methods read.
rule fit_scenario:
    input:
        RECORDS,
        unpack(lambda w: real_covariates(scenario_of(w))),
    output:
        fits=directory("results/simulations/{study}/{scenario}/fits"),
    log:
        "logs/simulations/{study}/{scenario}/fits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(lambda w: 900 + scenario_cells(w) * 40e-6),
        runtime=minutes(lambda w: 5 + scenario_cells(w) * STUDIES[w.study].replicates * 1e-7),
    params:
        scenario=lambda w: scenario_of(w).as_json(),
        fits=lambda w: STUDY_FITS[w.study],
        sampling=lambda w: json.dumps({"replicates": STUDIES[w.study].replicates, "seed": CONFIG.seed}),
        code=code_of("simulation/fit_scenario"),
    script:
        "../../scripts/simulation/fit_scenario.py"


# A few milliseconds a method, so one job scores them all, inside Snakemake itself (see profiles/default).
for number, study in enumerate(CONFIG.simulations, 1):

    rule:
        name:
            f"score_study_{number}"
        input:
            fits="results/simulations/{study}/{scenario}/fits",
        output:
            scores=[f"results/simulations/{{study}}/{{scenario}}/{name}.tsv" for name in methods_of(study)],
        log:
            "logs/simulations/{study}/{scenario}/scores.log",
        wildcard_constraints:
            study=one_of([study.name]),
        localrule: True
        threads: 0  # else a core waits while Snakemake starts them one by one
        resources:
            mem_mb=200,
            runtime=1,
        params:
            methods=methods_json(methods_of(study).values()),
            code=code_of("simulation/fit_scenario"),
        run:
            write_scores(output.scores, input.fits, methods_of(STUDIES[wildcards.study]).values())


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
        code=code_of("simulation/summarize_study"),
    script:
        "../../scripts/simulation/summarize_study.py"


rule draw_study:
    input:
        summary="results/simulations/{study}/summary.tsv",
        fits=lambda w: f"results/simulations/{w.study}/{next(iter(STUDIES[w.study].scenarios))}/fits",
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
        code=code_of("simulation/draw_study"),
    script:
        "../../scripts/simulation/draw_study.py"
