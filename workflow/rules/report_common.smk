import time
import uuid

from survsieve.io.atomic import write_text
from survsieve.report.outline import cohort_outline, outline

SECTIONS = [f"results/figures/{section}" for section in outline(CONFIG)]
STARTED = time.time()
# Renewed after a report with gaps is written, so that the next run does not take that report as done.
LAST_FAILURE = RECORDS.with_name("last-failure")
if workflow.is_main_process and not LAST_FAILURE.exists():
    LAST_FAILURE.touch()


def described_columns(wildcards):
    cohort = COHORTS[wildcards.cohort]
    named = [*cohort.adjust, *cohort.clinical_model, *cohort.strata, *filter(None, [cohort.treatment])]
    return json.dumps({"named": named, "strata": cohort.strata, "outcome": cohort.outcome_columns})


def sections_with_methods(wildcards):
    """Any other section may bring a paragraph. That on the samples comes first, as it tells how values were made."""
    parts = [part for part in cohort_outline(COHORTS[wildcards.cohort]) if Path(part).name != "methods"]
    return [
        f"results/figures/{part}" for part in sorted(parts, key=lambda part: Path(part).name != "samples")
    ]


def supplement(wildcards):
    """The workbook's tables, by title."""
    cohort = COHORTS[wildcards.cohort]
    tables = {
        "Patient characteristics": "characteristics",
        "Samples": "samples",
        "Associations": "associations",
        "Signals": "signals",
        "Genes of the signals": "signal_genes",
        "Gene sets": cohort.gene_sets and "gene_sets",
        "Treatment interactions": cohort.treatment and "interactions",
        "Panel": "model/panel",
        **{f"List of {name}": f"selection/{name}" for name in methods_of(cohort)},
        "Validation": cohort.validations and "validation",
    }
    return {title: f"results/cohorts/{cohort.name}/{table}.tsv" for title, table in tables.items() if table}


def report_what_finished(unfinished_jobs):
    from survsieve.report.failure import render_unfinished

    jobs = list(unfinished_jobs)
    unfinished = {str(file) for job in jobs for file in job.output}
    if "results/report.html" in unfinished and not unfinished.isdisjoint(SECTIONS):
        logs = [str(log) for job in jobs for log in job.log]
        write_text(
            "results/report.html", render_unfinished(SECTIONS, unfinished, logs, STARTED, CONFIG.as_yaml())
        )
        write_text(LAST_FAILURE, uuid.uuid4().hex)
        logger.info("survsieve: results/report.html shows what finished, and why the rest did not")
