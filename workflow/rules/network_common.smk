from survsieve.config.methods import leading
from survsieve.config.networks import ESTIMATORS, ClusteringTest, GeneKeys, NetworkSettings, TableKeys

TABLES = {network.name: network for network in CONFIG.networks}
RECOVERIES = {study.name: study for study in CONFIG.network_studies}
# Settings and chapter titles, by the network's folder under results/.
NETWORKS = {f"cohorts/{name}/network": cohort.network for name, cohort in ANALYSED.items()}
NETWORKS |= {f"networks/{name}": network for name, network in TABLES.items()}
NETWORK_TITLES = dict(zip(NETWORKS, [*map("Cohort {}".format, ANALYSED), *map("Network {}".format, TABLES)]))


def network_methods(wildcards):
    """The method whose list gives a cohort's nodes, unless its genes are named."""
    cohort = COHORTS[wildcards.cohort]
    if cohort.network.genes:
        return []
    return [cohort.network.method or leading(list(methods_of(cohort).values())).name]


def network_fallback(wildcards):
    keys = COHORTS[wildcards.cohort].network
    return [] if keys.genes or keys.method else f"results/cohorts/{wildcards.cohort}/associations.tsv"


def table_files(wildcards):
    return list(
        filter(None, (TABLES[wildcards.network_table].table, TABLES[wildcards.network_table].annotations))
    )


def node_count(wildcards):
    return line_count(f"results/{wildcards.network}/nodes.tsv")


# Tables of pairs grow with the square of the nodes: 1,000 nodes took 1.2 GB.
PAIR_MEMORY = memory(lambda w: 700 + node_count(w) ** 2 / 1000, per_input_mb=10)


def estimation_minutes(wildcards):
    """glasso, the slowest, grows with the cube of the nodes."""
    draws = 1 + NETWORKS[wildcards.network].tuning(wildcards.estimator).bootstrap
    return 20 + 0.1 * draws * (min(node_count(wildcards), 500) / 200) ** 3


def label_columns(settings):
    return [column for column in (settings.groups, settings.subjects) if column]


def group_settings(wildcards):
    settings = NETWORKS[wildcards.network]
    if not settings.groups:
        raise WorkflowError(
            f"to compare groups in {wildcards.network}, name their column with the key groups"
        )
    return settings.as_json("groups", "subjects", "compare", "autocorrelated", "confidence")


def network_results(wildcards):
    settings, folder = NETWORKS[wildcards.network], f"results/{wildcards.network}"
    return {
        "pairs": [f"{folder}/{name}.pairs.tsv" for name in settings.estimators],
        "facts": [f"{folder}/{name}.json" for name in settings.estimators],
        "groups": f"{folder}/groups.tsv" if settings.groups else [],
        "clustering": f"{folder}/clustering.json" if settings.clustering else [],
    }


wildcard_constraints:
    network=one_of(NETWORKS),
    estimator=one_of(ESTIMATORS),
    network_table=one_of(TABLES),
    recovery=one_of(RECOVERIES),
