include: "evidence_common.smk"


rule rerun_fit:
    """One kind of fit, again: with other seeds, on permuted outcomes, or on training samples."""
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
    output:
        fits="results/cohorts/{cohort}/fits/{rerun}/{fit}.npz",
    log:
        "logs/cohorts/{cohort}/fits/{rerun}/{fit}.log",
    wildcard_constraints:
        rerun="repeats|noise|nested|holdout",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, per_input_mb=6),
        runtime=minutes(120),
    params:
        fit=lambda w: FITS[w.fit],
        rerun=lambda w: rerun_of(w.cohort, w.rerun).as_json(),
        seed=CONFIG.seed,
        code=code_of("validation/rerun_fit"),
    script:
        "../../scripts/validation/rerun_fit.py"


rule weigh_list:
    input:
        genes="results/cohorts/{cohort}/selection/{method}.tsv",
        facts="results/cohorts/{cohort}/selection/{method}.json",
        others=lambda w: list(other_lists(w).values()),
        fits=lambda w: [
            rerun_fits(w.cohort, name, methods_of(COHORTS[w.cohort])[w.method])
            for name in COHORTS[w.cohort].controls
        ],
    output:
        genes=report(
            "results/cohorts/{cohort}/evidence/{method}.tsv",
            category="Cohort {cohort}",
            labels={"gene list": "{method}, with evidence"},
        ),
        facts="results/cohorts/{cohort}/evidence/{method}.json",
    log:
        "logs/cohorts/{cohort}/evidence/{method}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        method=lambda w: methods_of(COHORTS[w.cohort])[w.method].as_json(),
        names=lambda w: json.dumps({"others": list(other_lists(w)), "fits": list(COHORTS[w.cohort].controls)}),
        code=code_of("validation/weigh_list"),
    script:
        "../../scripts/validation/weigh_list.py"


rule gather_evidence:
    input:
        facts=each_method("evidence/{}.json"),
    output:
        table="results/cohorts/{cohort}/evidence.tsv",
    log:
        "logs/cohorts/{cohort}/evidence.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=minutes(2),
    params:
        code=code_of("validation/gather_evidence"),
    script:
        "../../scripts/validation/gather_evidence.py"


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
        scheme="nested|holdout|external-[^/]+",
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
    """The scores of the cohort's first scheme: nested cross-validation, unless that is off."""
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


rule write_methods:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        evidence="results/cohorts/{cohort}/evidence.tsv",
        scores=each_scheme("scores.tsv"),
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
