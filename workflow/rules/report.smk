include: "report_common.smk"


rule write_report:
    input:
        RECORDS,
        LAST_FAILURE,
        sections=SECTIONS,
    output:
        page=report("results/report.html", category="Report"),
        settings="results/config.yaml",
    log:
        "logs/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        settings=lambda w: CONFIG.as_yaml(),
        code=code_of("report/write_report"),
    script:
        "../../scripts/report/write_report.py"
