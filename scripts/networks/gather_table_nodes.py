"""Read the nodes of a stand-alone network from a user's table."""

from survsieve.cohort.store import save_cohort
from survsieve.config.networks import TableKeys
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.networks.nodes.table import table_nodes

with logged(snakemake.log[0]):
    keys = TableKeys.model_validate_json(snakemake.params.table)
    nodes, table = table_nodes(keys, snakemake.params.columns, snakemake.params.serial)
    save_cohort(snakemake.output.data, nodes)
    write_table(snakemake.output.nodes, table)
