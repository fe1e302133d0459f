"""A Methods paragraph, as a section of the report and as plain text."""

from survsieve.cohort.store import load_cohort
from survsieve.config.arrays import ArrayKeys
from survsieve.config.evidence import EvidenceKeys
from survsieve.io.atomic import write_text
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.methods_text import describe
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    paragraph, references = describe(
        load_cohort(snakemake.input.cohort),
        load_methods(snakemake.params.methods),
        EvidenceKeys.model_validate_json(snakemake.params.settings),
        ArrayKeys.model_validate_json(snakemake.params.arrays),
        snakemake.params.seed,
        read_table(snakemake.input.evidence, ["method"]),
        [read_table(file, ["method"]) for file in snakemake.input.scores],
    )
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    section.heading("Methods")
    section.text(paragraph)
    section.text(" ".join(references))
    section.save()
    write_text(snakemake.output.text, "\n".join([paragraph, "", *references, ""]))
