"""The report's section on a network."""

from survsieve.cohort.store import load_cohort
from survsieve.config.networks import NetworkSettings
from survsieve.job import logged
from survsieve.networks.store import read_nodes
from survsieve.report.section import Section
from survsieve.report.sections.networks import add_clustering, add_comparison, add_estimate, add_nodes

with logged(snakemake.log[0]):
    files, settings = snakemake.input, NetworkSettings.model_validate_json(snakemake.params.settings)
    section, nodes = Section(snakemake.output.section, snakemake.params.title), read_nodes(files.nodes)
    add_nodes(section, nodes, load_cohort(files.data).notes)
    for name, pairs, facts in zip(settings.estimators, files.pairs, files.facts, strict=True):
        add_estimate(section, nodes, name, pairs, facts, settings)
    if settings.groups:
        add_comparison(section, nodes, files.groups, settings)
    if settings.clustering:
        add_clustering(section, nodes, files.clustering)
    section.save()
