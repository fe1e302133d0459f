include: "fetch_common.smk"


wildcard_constraints:
    series=r"GSE\d+(-GPL\d+)?",


# Downloads are kept in resources/geo under GEO's names. They are not outputs, because Snakemake deletes a rule's
# outputs before it runs, and some are placed there by hand.
rule fetch_series:
    input:
        RECORDS,
    output:
        series="resources/geo/{series}/series",
    log:
        "logs/geo/{series}/fetch.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(60),
    params:
        url=CONFIG.geo_url,
        stamp=lambda w: placed_by_hand("resources/geo", w.series.partition("-")[0] + "[-_]*"),
        code=code_of("fetch/fetch_series"),
    script:
        "../../scripts/fetch/fetch_series.py"


rule fetch_symbols:
    input:
        series="resources/geo/{series}/series",
    output:
        symbols="resources/geo/{series}/symbols.tsv",
    log:
        "logs/geo/{series}/symbols.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(1200),
        runtime=minutes(60),
    params:
        url=CONFIG.geo_url,
        stamp=lambda w: placed_by_hand("resources/geo", "GPL*"),
        code=code_of("fetch/fetch_symbols"),
    script:
        "../../scripts/fetch/fetch_symbols.py"


rule list_series_fields:
    input:
        series="resources/geo/{series}/series",
    output:
        fields="results/geo/{series}/fields.tsv",
    log:
        "logs/geo/{series}/fields.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        settings=lambda w: SourceKeys(platform=w.series.partition("-")[2] or None).as_json(),
        code=code_of("cohort/list_fields"),
    script:
        "../../scripts/cohort/list_fields.py"


rule list_geo_samples:
    input:
        unpack(cohort_files("series")),
    output:
        samples="results/cohorts/{cohort}/geo_samples.tsv",
    log:
        "logs/cohorts/{cohort}/geo_samples.log",
    wildcard_constraints:
        cohort=one_of(name for name, cohort in COHORTS.items() if cohort.geo),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        platform=lambda w: COHORTS[w.cohort].platform,
        code=code_of("fetch/list_geo_samples"),
    script:
        "../../scripts/fetch/list_geo_samples.py"
