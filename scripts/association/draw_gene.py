"""One gene's page, or a page for each of its features."""

from survsieve.association.genes.profile import find_gene, pool_profile, profile
from survsieve.association.genes.store import Setting, read_genes
from survsieve.cohort.store import load_cohort, load_partial
from survsieve.job import logged
from survsieve.report.sections.genes.page import write_pages

with logged(snakemake.log[0]):
    table = read_genes(snakemake.input.table)
    rows, cohort = find_gene(table, snakemake.wildcards.gene), load_cohort(snakemake.input.cohort)
    if cohort.studies:
        partial = load_partial(snakemake.input.cohort)
        features = ((table.loc[[row]], pool_profile(cohort, partial, table.loc[[row]])) for row in rows)
    else:
        features = ((table.loc[[row]], profile(cohort.data, row)) for row in rows)
    write_pages(snakemake.output.page, features, Setting.of(cohort))
