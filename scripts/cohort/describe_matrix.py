"""The report's section on a cohort without an outcome."""

from pathlib import Path

from survsieve.job import logged
from survsieve.report.section import Section

with logged(snakemake.log[0]):
    name = snakemake.wildcards.cohort
    section = Section(snakemake.output.section, f"Cohort {name}")
    section.finding(
        f"No outcome is named, so there are no gene lists. The matrix is cohorts/{name}/expression.tsv.gz."
    )
    section.text(Path(snakemake.input.notes).read_text(encoding="utf-8"))
    section.save()
