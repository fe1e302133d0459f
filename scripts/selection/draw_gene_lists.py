"""The report's section on a cohort's gene lists."""

from survsieve.cohort.store import load_cohort
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.gene_lists import add_gene_lists, add_paths
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    cohort, methods = load_cohort(snakemake.input.cohort), load_methods(snakemake.params.methods)
    files, chapter = snakemake.input, f"Cohort {snakemake.wildcards.cohort}"
    section, comparison = (
        Section(snakemake.output.section, chapter),
        Section(snakemake.output.comparison, chapter),
    )
    add_gene_lists(section, comparison, cohort, methods, files.genes, files.facts, files.associations)
    add_paths(comparison, cohort, methods, files.fits)
    section.save()
    comparison.save()
