"""The report's section on what changes a treatment's effect."""

from survsieve.association.genes.store import read_genes
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.genes.treatment import add_treatment, named_signals

with logged(snakemake.log[0]):
    genes, facts = read_genes(snakemake.input.genes), read_json(snakemake.input.facts)
    signals = named_signals(
        read_genes(snakemake.input.signals), read_table(snakemake.input.names, ["lead_genes"])
    )
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    add_treatment(section, genes, signals, facts, snakemake.params.fdr)
    section.save()
