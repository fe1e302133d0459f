"""Run one estimator on a network's nodes."""

from survsieve.cohort.store import load_cohort
from survsieve.config.networks import Tuning
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.networks.api import estimate_network
from survsieve.networks.observations import observe_nodes
from survsieve.networks.store import read_nodes, write_graphml

with logged(snakemake.log[0]):
    data, tuning = load_cohort(snakemake.input.data).data, Tuning.model_validate_json(snakemake.params.tuning)
    observations = observe_nodes(data, snakemake.params.serial)
    network = estimate_network(
        observations, data.feature_names, snakemake.wildcards.estimator, tuning, snakemake.params.seed
    )
    write_table(snakemake.output.edges, network.edges)
    write_table(snakemake.output.pairs, network.pairs)
    write_graphml(snakemake.output.graph, network, read_nodes(snakemake.input.nodes))
    write_json(snakemake.output.facts, {"settled": network.settled, "cautions": network.cautions})
