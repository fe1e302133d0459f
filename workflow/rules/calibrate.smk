# Studies that run a method with a target false discovery rate get a check of that target.
CALIBRATED = {
    name: methods_of(study).values()
    for name, study in STUDIES.items()
    if any(hasattr(method, "fdr") for method in methods_of(study).values())
}
SECTIONS += [("calibration", 10, "results/figures/calibration")] if CALIBRATED else []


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
