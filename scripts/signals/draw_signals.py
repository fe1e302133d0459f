"""The report's section on signals and gene sets."""

from survsieve.config.evidence import Rerun
from survsieve.data.outcomes.families import FAMILIES
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.signals.gene_sets import add_gene_sets
from survsieve.report.sections.signals.signals import Found, add_replication, add_signals

TEXT = ["lead_genes", "gene_sets", "feature", "symbol", "gene", "set", "direction", "note"]

with logged(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    tables = {name: read_table(files[name], TEXT) for name in ("signals", "genes", "curves", "heat")}
    found = Found(**tables, labels=FAMILIES[params.family].labels, **read_json(files.facts))
    add_signals(section, found)
    for rerun, *own in zip(
        params.schemes.values(), files.replications, files.replication_curves, strict=True
    ):
        add_replication(section, found, Rerun.model_validate_json(rerun), *(read_table(f, TEXT) for f in own))
    if files.sets:
        add_gene_sets(section, read_table(files.sets[0], TEXT), params.fdr, **read_json(files.set_facts[0]))
    section.save()
