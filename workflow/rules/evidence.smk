include: "evidence_common.smk"


# One job serves all of a cohort's methods. Its outputs depend on them, so each cohort has rules of its own.
for cohort_name, cohort_settings in ANALYSED.items():
    cohort_folder = f"results/cohorts/{cohort_name}"
    own_methods = methods_of(cohort_settings)
    own_fits = sorted({method.fit.id for method in own_methods.values()})

    rule:
        name:
            f"rerun_fits_{cohort_name}"
        input:
            cohort=f"{cohort_folder}/cohort.npz",
        output:
            fits=[f"{cohort_folder}/fits/{{rerun}}/{fit}.npz" for fit in own_fits],
        log:
            f"logs/cohorts/{cohort_name}/fits/{{rerun}}/reruns.log",
        wildcard_constraints:
            rerun="repeats|noise|nested|studies|holdout",
        priority: 1  # the longest jobs start first, so that the short ones fill the end of a run
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(700, per_input_mb=6),
            runtime=minutes(240),
        params:
            fits=[FITS[fit] for fit in own_fits],
            rerun=rerun_json(cohort_name),
            seed=CONFIG.seed,
            code=code_of("validation/rerun_fits"),
        script:
            "../../scripts/validation/rerun_fits.py"

    rule:
        name:
            f"weigh_lists_{cohort_name}"
        input:
            **control_fits(cohort_name),
            genes=[f"{cohort_folder}/selection/{method}.tsv" for method in own_methods],
            facts=[f"{cohort_folder}/selection/{method}.json" for method in own_methods],
        output:
            genes=[listed_evidence(cohort_name, method) for method in own_methods],
            facts=[f"{cohort_folder}/evidence/{method}.json" for method in own_methods],
            table=f"{cohort_folder}/evidence.tsv",
        log:
            f"logs/cohorts/{cohort_name}/evidence.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(600),
            runtime=minutes(10),
        params:
            methods=methods_json(own_methods.values()),
            controls=list(cohort_settings.controls),
            code=code_of("validation/weigh_lists"),
        script:
            "../../scripts/validation/weigh_lists.py"


rule validate_lists:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        external=external_cohort,
        fits=lambda w: [
            rerun_fits(w.cohort, w.scheme, method) for method in methods_of(COHORTS[w.cohort]).values()
        ],
    output:
        scores="results/cohorts/{cohort}/validation/{scheme}/scores.tsv",
        predictions="results/cohorts/{cohort}/validation/{scheme}/predictions.tsv",
        calibration="results/cohorts/{cohort}/validation/{scheme}/calibration.tsv",
        curves="results/cohorts/{cohort}/validation/{scheme}/curves.tsv",
        notes="results/cohorts/{cohort}/validation/{scheme}/notes.txt",
    log:
        "logs/cohorts/{cohort}/validation/{scheme}.log",
    wildcard_constraints:
        scheme="nested|studies|holdout|external-[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900, per_input_mb=6),
        runtime=minutes(60),
    params:
        methods=cohort_methods,
        rerun=lambda w: rerun_of(w.cohort, w.scheme).as_json(),
        settings=lambda w: COHORTS[w.cohort].as_json("clinical_model", "horizon"),
        seed=CONFIG.seed,
        code=code_of("validation/validate_lists"),
    script:
        "../../scripts/validation/validate_lists.py"


rule publish_validation:
    """The scores of the cohort's first scheme: a pool's studies left out in turn, or nested cross-validation."""
    input:
        scores=leading_scores,
    output:
        table=report(
            "results/cohorts/{cohort}/validation.tsv",
            category="Cohort {cohort}",
            labels={"table": "validation"},
        ),
    log:
        "logs/cohorts/{cohort}/validation.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200),
        runtime=minutes(2),
    script:
        "../../scripts/report/publish.py"


rule refit_lists:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        facts=each_method("selection/{}.json"),
    output:
        genes="results/cohorts/{cohort}/refits/genes.tsv",
        summary="results/cohorts/{cohort}/refits/summary.tsv",
    log:
        "logs/cohorts/{cohort}/refits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=5),
        runtime=minutes(30),
    params:
        seed=CONFIG.seed,
        code=code_of("validation/refit_lists"),
    script:
        "../../scripts/validation/refit_lists.py"


rule draw_evidence:
    input:
        facts=each_method("evidence/{}.json"),
    output:
        section=figures("results/figures/cohorts/{cohort}/evidence", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/evidence.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        code=code_of("validation/draw_evidence"),
    script:
        "../../scripts/validation/draw_evidence.py"


rule draw_refits:
    input:
        genes="results/cohorts/{cohort}/refits/genes.tsv",
        summary="results/cohorts/{cohort}/refits/summary.tsv",
    output:
        section=figures("results/figures/cohorts/{cohort}/refits", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/refits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        code=code_of("validation/draw_refits"),
    script:
        "../../scripts/validation/draw_refits.py"


rule draw_validation:
    input:
        scores=each_scheme("scores.tsv"),
        calibration=each_scheme("calibration.tsv"),
        curves=each_scheme("curves.tsv"),
        notes=each_scheme("notes.txt"),
    output:
        section=figures("results/figures/cohorts/{cohort}/validation", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/validation.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        methods=cohort_methods,
        schemes=schemes_json,
        settings=lambda w: COHORTS[w.cohort].as_json("family", "clinical_model"),
        code=code_of("validation/draw_validation"),
    script:
        "../../scripts/validation/draw_validation.py"
