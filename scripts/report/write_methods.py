"""The Methods text, as a section of the report and as plain text."""

from pathlib import Path

from survsieve.cohort.store import load_cohort
from survsieve.config.arrays import ArrayKeys
from survsieve.config.evidence import EvidenceKeys
from survsieve.io.atomic import read_json, write_text
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.paper.methods import describe
from survsieve.report.section import Section
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    paragraphs, references = describe(
        load_cohort(snakemake.input.cohort),
        load_methods(snakemake.params.methods),
        EvidenceKeys.model_validate_json(snakemake.params.settings),
        ArrayKeys.model_validate_json(snakemake.params.arrays),
        snakemake.params.seed,
        read_table(snakemake.input.evidence, ["method"]),
        [read_table(file, ["method"]) for file in snakemake.input.scores],
        [read_json(Path(folder, "section.json")) for folder in snakemake.input.sections],
    )
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    section.heading("Methods")
    for paragraph in paragraphs:
        section.text(paragraph)
    section.references(references)
    section.save()
    numbered = "".join(f"[{number}] {reference}\n" for number, reference in enumerate(references, 1))
    write_text(snakemake.output.text, "\n\n".join([*paragraphs, numbered]))
