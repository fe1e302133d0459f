CHAPTERS = list(dict.fromkeys([f"cohort {name}" for name in COHORTS] + [section[0] for section in SECTIONS]))


rule write_report:
    input:
        sections=[folder for _, _, folder in sorted(SECTIONS, key=lambda s: (CHAPTERS.index(s[0]), s[1]))],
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
        code=FIGURE_CODE,
    script:
        "../../scripts/write_report.py"
