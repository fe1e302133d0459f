# What the methods with a target false discovery rate add: a check of that target, and crt's groups.
CALIBRATED = {
    name: methods_of(study).values()
    for name, study in STUDIES.items()
    if any(hasattr(method, "fdr") for method in methods_of(study).values())
}
SECTIONS += [("calibration", 10, "results/figures/calibration")] if CALIBRATED else []
EXTRA_TARGETS += [
    f"results/cohorts/{name}/groups/{method.name}.tsv"
    for name, cohort in ANALYSED.items()
    for method in methods_of(cohort).values()
    if method.method == "crt"
]


rule draw_calibration:
    input:
        summaries=[f"results/simulations/{study}/summary.tsv" for study in CALIBRATED],
    output:
        table=report("results/calibration.tsv", category="Calibration", labels={"table": "cells"}),
        section=figures("results/figures/calibration", "Calibration"),
    log:
        "logs/figures/calibration.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        methods=lambda w: json.dumps([(study, methods_json(own)) for study, own in CALIBRATED.items()]),
        code=FIGURE_CODE + fingerprint("simulation/calibration.py"),
    script:
        "../../scripts/draw_calibration.py"


rule list_groups:
    input:
        facts="results/cohorts/{cohort}/selection/{method}.json",
    output:
        groups="results/cohorts/{cohort}/groups/{method}.tsv",
    log:
        "logs/cohorts/{cohort}/groups/{method}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200),
        runtime=minutes(2),
    params:
        code=fingerprint("selection/listing.py"),
    script:
        "../../scripts/list_groups.py"
