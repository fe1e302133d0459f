MODEL_CHECKS = {
    name: f"results/cohorts/{{cohort}}/model/validation/{name}.tsv"
    for name in (
        "scores",
        "notes",
        "horizons",
        "calibration",
        "curves",
        "decisions",
        "random_panels",
        "studies",
    )
}
MODEL_KEYS = ("pool", "nested_folds", "holdout", "external", "clinical_model", "horizon", "panel_genes")
EXTRA_TARGETS += [f"results/cohorts/{name}/model/panel.json" for name in ANALYSED]


rule fit_models:
    input:
        cohort="results/cohorts/{cohort}/cohort.npz",
        external=external_cohorts,
    output:
        **MODEL_CHECKS,
        predictions="results/cohorts/{cohort}/model/validation/predictions.tsv",
        fitted="results/cohorts/{cohort}/model/fitted.tsv",
        full="results/cohorts/{cohort}/model/full.json",
        full_terms="results/cohorts/{cohort}/model/full.tsv",
        panel="results/cohorts/{cohort}/model/panel.json",
        panel_terms=report(
            "results/cohorts/{cohort}/model/panel.tsv",
            category="Cohort {cohort}",
            labels={"table": "the panel's formula"},
        ),
    log:
        "logs/cohorts/{cohort}/model.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900, per_input_mb=6),
        runtime=minutes(60),
    params:
        settings=lambda w: COHORTS[w.cohort].as_json(*MODEL_KEYS),
        strata=lambda w: list(COHORTS[w.cohort].strata),
        seed=CONFIG.seed,
        code=code_of("prediction/fit_models"),
    script:
        "../../scripts/prediction/fit_models.py"


rule draw_models:
    input:
        panel="results/cohorts/{cohort}/model/panel.json",
        tables=list(MODEL_CHECKS.values()),
    output:
        section=figures("results/figures/cohorts/{cohort}/model", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/model.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        schemes=schemes_json,
        code=code_of("prediction/draw_models"),
    script:
        "../../scripts/prediction/draw_models.py"
