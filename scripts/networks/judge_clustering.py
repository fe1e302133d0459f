"""Test the clustering of the correlations among a network's nodes."""

from dataclasses import asdict

from survsieve.cohort.store import load_cohort
from survsieve.config.networks import ClusteringTest
from survsieve.errors import InputError
from survsieve.io.atomic import write_json
from survsieve.job import logged
from survsieve.networks.inference.clustering import judge_clustering
from survsieve.networks.observations import observe

with logged(snakemake.log[0]):
    data = observe(load_cohort(snakemake.input.data).data)
    settings = ClusteringTest.model_validate_json(snakemake.params.settings)
    try:
        facts = asdict(judge_clustering(data, settings, snakemake.params.seed))
    except InputError as error:  # a short gene list is a result, not a fault
        facts = {"refused": str(error)}
    write_json(snakemake.output.facts, facts)
