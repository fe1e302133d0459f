"""The report's section on a cohort's gene lists."""

from survsieve.cohort.store import load_cohort
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.gene_lists import add_gene_lists, add_paths
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    cohort, methods = load_cohort(snakemake.input.cohort), load_methods(snakemake.params.methods)
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    files = snakemake.input
    add_gene_lists(section, cohort, methods, files.genes, files.facts, files.associations)
    add_paths(section, cohort, methods, files.fits)
    section.save()
