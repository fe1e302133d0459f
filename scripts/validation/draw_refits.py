"""The report's section on lists refitted after selection."""

from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.refits import add_refits

with logged(snakemake.log[0]):
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    genes = read_table(snakemake.input.genes, ["method", "feature", "symbol"])
    add_refits(section, genes, read_table(snakemake.input.summary, ["method"]))
    section.save()
