"""The report's section on the genes that go with a cohort's outcome."""

import pandas as pd

from survsieve.association.genes.store import Setting, read_genes
from survsieve.config.evidence import Rerun
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.genes.associations import add_answers, add_genes, add_methods, add_replication
from survsieve.report.sections.genes.studies import add_studies

with logged(snakemake.log[0]):
    table, facts, fdr = (
        read_genes(snakemake.input.table),
        read_json(snakemake.input.facts),
        snakemake.params.fdr,
    )
    setting = Setting(**facts["setting"])
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    add_answers(section, table, setting, facts["p_value"], snakemake.params.alpha, fdr)
    add_genes(section, table, read_table(snakemake.input.curves), setting, fdr)
    add_methods(section, setting, fdr)
    if setting.studies:
        add_studies(section, table, pd.DataFrame(facts["by_study"]), setting, fdr)
    for (scheme, rerun), file in zip(
        snakemake.params.schemes.items(), snakemake.input.replications, strict=True
    ):
        add_replication(section, scheme, Rerun.model_validate_json(rerun), read_genes(file), setting)
    section.save()
