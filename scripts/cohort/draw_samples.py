"""The report's section on a cohort's samples, features and batches."""

from survsieve.cohort.store import load_cohort
from survsieve.config.preparation import SampleKeys
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.cohort import add_components, add_normalization, add_preparation, add_studies

with logged(snakemake.log[0]):
    cohort, settings = (
        load_cohort(snakemake.input.cohort),
        SampleKeys.model_validate_json(snakemake.params.settings),
    )
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    add_preparation(section, cohort.notes, read_table(snakemake.input.samples, ["sample", "reason"]))
    if studies := cohort.preparation.get("studies", []):
        add_studies(section, cohort.preparation, cohort.data.outcome.labels.events, cohort.data.p)
    add_normalization(section, cohort.preparation)
    scores, table = (
        read_table(snakemake.input.scores, ["sample"]),
        read_table(snakemake.input.table, ["column"]),
    )
    add_components(section, scores, table, cohort.clinical, settings, studies)
    section.save()
