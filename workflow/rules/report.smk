from survsieve.report.outline import outline


rule write_report:
    input:
        RECORDS,
        sections=[f"results/figures/{section}" for section in outline(CONFIG)],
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
        settings=lambda w: json.dumps(CONFIG.resolved()),
        code=code_of("report/write_report"),
    script:
        "../../scripts/report/write_report.py"
