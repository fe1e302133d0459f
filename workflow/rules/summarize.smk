include: "summarize_common.smk"


rule list_arrays:
    input:
        RECORDS,
        unpack(geo_samples),
    output:
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
    log:
        "logs/cohorts/{cohort}/arrays/arrays.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.cel),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300),
        runtime=minutes(10),
    params:
        cel=lambda w: SCANNED[w.cohort].cel,
        stamp=lambda w: stamp(SCANNED[w.cohort].cel),
        excluded=lambda w: list(SCANNED[w.cohort].exclude_arrays),
        code=code_of("arrays/list_arrays"),
    script:
        "../../scripts/arrays/list_arrays.py"


rule fetch_arrays:
    input:
        unpack(geo_samples),
        layout="results/cohorts/{cohort}/arrays/layout.npz",
        vectors=matched_vectors,
    output:
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
    log:
        "logs/cohorts/{cohort}/arrays/arrays.log",
    wildcard_constraints:
        cohort=scanned(lambda c: not c.cel),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(240),
    params:
        geo_url=CONFIG.geo_url,
        excluded=lambda w: list(SCANNED[w.cohort].exclude_arrays),
        code=code_of("fetch/fetch_arrays"),
    script:
        "../../scripts/fetch/fetch_arrays.py"


rule fetch_chip_package:
    input:
        unpack(lambda w: geo_samples(w) or {"listing": "results/cohorts/{cohort}/arrays/arrays.tsv"}),
    output:
        package="results/cohorts/{cohort}/arrays/packages/{key}.tar.gz",
    log:
        "logs/cohorts/{cohort}/arrays/packages/{key}.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.files_to_fetch),
        key="cdf|frozen_vectors",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(30),
    params:
        sources=CONFIG.as_json("bioconductor_url", "chip_packages"),
        needed=lambda w: SCANNED[w.cohort].files_to_fetch,
        code=code_of("fetch/fetch_chip_package"),
    script:
        "../../scripts/fetch/fetch_chip_package.py"


rule read_layout:
    input:
        RECORDS,
        cdf=lambda w: chip_file(w, "cdf"),
    output:
        layout="results/cohorts/{cohort}/arrays/layout.npz",
    log:
        "logs/cohorts/{cohort}/arrays/layout.log",
    wildcard_constraints:
        cohort=scanned(lambda c: True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        chip=lambda w: SCANNED[w.cohort].chip,
        stamp=stamp_of(array_file("cdf")),
        code=code_of("arrays/read_layout"),
    script:
        "../../scripts/arrays/read_layout.py"


rule match_vectors:
    input:
        vectors=lambda w: chip_file(w, "frozen_vectors"),
        layout="results/cohorts/{cohort}/arrays/layout.npz",
    output:
        vectors="results/cohorts/{cohort}/arrays/new_vectors.npz",
    log:
        "logs/cohorts/{cohort}/arrays/vectors.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.summarization == "frma" and not c.train_vectors),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(5),
    params:
        stamp=stamp_of(array_file("frozen_vectors")),
        code=code_of("arrays/match_vectors"),
    script:
        "../../scripts/arrays/match_vectors.py"


rule train_vectors:
    input:
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
        layout="results/cohorts/{cohort}/arrays/layout.npz",
        batches=lambda w: SCANNED[w.cohort].batches,
    output:
        vectors="results/cohorts/{cohort}/arrays/new_vectors.npz",
    log:
        "logs/cohorts/{cohort}/arrays/vectors.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.train_vectors),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(800),
        runtime=minutes(60),
    params:
        stamp=stamp_of(array_file("batches")),
        code=code_of("arrays/train_vectors"),
    script:
        "../../scripts/arrays/train_vectors.py"


# Snakemake deletes a job's outputs before it starts, so the vectors that users keep are only ever a copy.
rule publish_vectors:
    input:
        "results/cohorts/{cohort}/arrays/new_vectors.npz",
    output:
        "results/cohorts/{cohort}/arrays/vectors.npz",
    log:
        "logs/cohorts/{cohort}/arrays/publish_vectors.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report/publish.py"


# Each array's values stay in kept/, which is no rule's output, so that a failure or a rerun does not delete them.
rule run_frma:
    input:
        unpack(estimator_batches),
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
        layout="results/cohorts/{cohort}/arrays/layout.npz",
        vectors="results/cohorts/{cohort}/arrays/vectors.npz",
    output:
        temp(touch("results/cohorts/{cohort}/arrays/shards/{shard}.done")),
    log:
        "logs/cohorts/{cohort}/arrays/frma/{shard}.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.summarization == "frma"),
        shard=r"\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900),
        runtime=minutes(30),
    params:
        estimator=lambda w: SCANNED[w.cohort].frma_estimator,
        shards=CONFIG.array_jobs,
        kept=lambda w, input: str(Path(input.layout).with_name("kept")),
        stamp=stamp_of(estimator_batches),
        code=code_of("arrays/run_frma"),
    script:
        "../../scripts/arrays/run_frma.py"


rule gather_frma:
    input:
        unpack(estimator_batches),
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
        layout="results/cohorts/{cohort}/arrays/layout.npz",
        vectors="results/cohorts/{cohort}/arrays/vectors.npz",
        shards=[
            f"results/cohorts/{{cohort}}/arrays/shards/{shard}.done" for shard in range(CONFIG.array_jobs)
        ],
    output:
        expression="results/cohorts/{cohort}/arrays/expression.parquet",
        errors="results/cohorts/{cohort}/arrays/standard_errors.parquet",
        quality=report(
            "results/cohorts/{cohort}/arrays/quality.tsv",
            category="Cohort {cohort}",
            labels={"table": "array quality"},
        ),
    log:
        "logs/cohorts/{cohort}/arrays/expression.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.summarization == "frma"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=MATRIX_MEMORY,
        runtime=minutes(10),
    params:
        estimator=lambda w: SCANNED[w.cohort].frma_estimator,
        kept=lambda w, input: str(Path(input.layout).with_name("kept")),
        code=code_of("arrays/gather_frma"),
    script:
        "../../scripts/arrays/gather_frma.py"


rule run_rma:
    input:
        listing="results/cohorts/{cohort}/arrays/arrays.tsv",
        layout="results/cohorts/{cohort}/arrays/layout.npz",
    output:
        expression="results/cohorts/{cohort}/arrays/expression.parquet",
        quality=report(
            "results/cohorts/{cohort}/arrays/quality.tsv",
            category="Cohort {cohort}",
            labels={"table": "array quality"},
        ),
    log:
        "logs/cohorts/{cohort}/arrays/expression.log",
    wildcard_constraints:
        cohort=scanned(lambda c: c.summarization == "rma"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=MATRIX_MEMORY,
        runtime=minutes(30),
    params:
        code=code_of("arrays/run_rma"),
    script:
        "../../scripts/arrays/run_rma.py"


rule draw_array_quality:
    input:
        quality="results/cohorts/{cohort}/arrays/quality.tsv",
    output:
        section=figures("results/figures/cohorts/{cohort}/arrays", "Cohort {cohort}"),
    log:
        "logs/figures/cohorts/{cohort}/arrays.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        settings=lambda w: SCANNED[w.cohort].as_json(
            "summarization", "exclude_arrays", "frozen_vectors", "train_vectors", "frma_estimator"
        ),
        code=code_of("arrays/draw_array_quality"),
    script:
        "../../scripts/arrays/draw_array_quality.py"
