"""Choose the nodes of a cohort's network."""

from survsieve.cohort.store import load_cohort, save_cohort
from survsieve.config.networks import GeneKeys
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.networks.nodes.genes import cohort_nodes

with logged(snakemake.log[0]):
    keys = GeneKeys.model_validate_json(snakemake.params.genes)
    lists = dict(zip(snakemake.params.methods, snakemake.input.lists, strict=True))
    cohort, associations = load_cohort(snakemake.input.cohort), snakemake.input.associations or None
    nodes, table = cohort_nodes(cohort, keys, lists, snakemake.params.columns, associations)
    save_cohort(snakemake.output.data, nodes)
    write_table(snakemake.output.nodes, table)
