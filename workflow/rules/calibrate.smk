# Studies that run a method with a target false discovery rate get a check of that target.
CALIBRATED = {study.name: methods_of(study).values() for study in CONFIG.calibrated}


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
        code=code_of("simulation/draw_calibration"),
    script:
        "../../scripts/simulation/draw_calibration.py"
