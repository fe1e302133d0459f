"""The report's section on repeated seeds and the noise control."""

from survsieve.io.atomic import read_json
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.evidence import add_evidence

with logged(snakemake.log[0]):
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    add_evidence(section, list(map(read_json, snakemake.input.facts)))
    section.save()
