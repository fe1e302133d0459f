import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.store import PreparedCohort
from survsieve.config.networks import GeneKeys, NetworkSettings, Tuning
from survsieve.io.atomic import write_json
from survsieve.io.tsv import read_table, write_table
from survsieve.networks.api import estimate_network
from survsieve.networks.inference.groups import compare_stored
from survsieve.networks.nodes.genes import cohort_nodes
from survsieve.networks.observations import observe_nodes, without_outcome
from survsieve.networks.recovery import simulate_graph
from survsieve.networks.store import read_nodes, write_graphml
from survsieve.report.section import Section
from survsieve.report.sections.networks import add_estimate, add_nodes


def test_a_cohort_by_target_and_a_table_in_the_report(workflow):
    X = simulate_graph("chain", 200, 6, 0.7, np.random.default_rng(0))[0]
    table = pd.DataFrame(X, columns=["=1+1", "<b>", "NA", "007", "$x^$", "z"])
    table.assign(arm=np.arange(200) % 2).to_csv(workflow.folder / "my table.csv", index=False)
    network = {
        "name": "own",
        "table": "my table.csv",
        "estimators": "partial",
        "groups": "arm",
        "clustering": {},
    }
    config = {"methods": ["pcvl"], "cohorts": [{"name": "c", "embedded": "gse10846"}], "networks": [network]}
    workflow(config, "results/cohorts/c/network/pearson.tsv", "results/figures/networks/own")

    picks = read_table(workflow.results / "cohorts/c/selection/pcvl.tsv", ["feature"])["feature"]
    edges = read_table(workflow.results / "cohorts/c/network/pearson.tsv", ["source", "target"])
    assert list(edges.columns[:3]) == ["source", "target", "weight"]
    assert set() < set(picks[:20]) < {*edges["source"], *edges["target"]}

    folder = workflow.results / "networks/own"
    edges, graph = (
        read_table(folder / "partial.tsv", ["source", "target"]),
        nx.read_graphml(folder / "partial.graphml"),
    )
    assert list(graph) == list(table)
    assert [graph.edges[row.source, row.target]["weight"] for row in edges.itertuples()] == pytest.approx(
        edges["weight"]
    )
    assert nx.is_path(graph, list(table))
    assert "'=1+1" in (folder / "partial.tsv").read_text()
    section = json.loads((workflow.results / "figures/networks/own/section.json").read_text())
    assert [block["file"] for block in section["blocks"] if "file" in block] == [
        "network_partial.png",
        "heat_map_partial.png",
    ]
    assert "of 15 correlations differ" in section["findings"][1]
    assert "clustering coefficient" in section["findings"][2]


@pytest.mark.parametrize("genes", [[], ["0"], ["0", "1"]])
def test_an_empty_short_or_edgeless_list_still_builds(genes, tmp_path):
    data = without_outcome(np.random.default_rng(0).standard_normal((50, 3)))
    cohort = PreparedCohort(data, np.arange(50).astype(str), np.full(3, ""), {"arm": [0, 1] * 25}, [])
    nodes, table = cohort_nodes(cohort, GeneKeys(genes=genes, neighbours=0), {}, ["arm"])
    network = estimate_network(
        observe_nodes(nodes.data), nodes.data.feature_names, "glasso", Tuning(bootstrap=2), 1
    )
    assert len(compare_stored(nodes, "arm", None, "pearson", False, 0.95)) == len(genes) // 2
    write_table(tmp_path / "nodes", table)
    write_table(tmp_path / "pairs", network.pairs)
    write_json(tmp_path / "facts", {"settled": network.settled, "cautions": network.cautions})
    write_graphml(tmp_path / "graph", network, read_nodes(tmp_path / "nodes"))
    section = Section(tmp_path / "section", "Cohort c")
    add_nodes(section, read_nodes(tmp_path / "nodes"), nodes.notes)
    add_estimate(
        section,
        read_nodes(tmp_path / "nodes"),
        "glasso",
        tmp_path / "pairs",
        tmp_path / "facts",
        NetworkSettings(),
    )
    section.save()
    assert list(nx.read_graphml(tmp_path / "graph")) == genes
    said = ("the network is empty", "the only node", "has 0 edges")[len(genes)]
    assert said in (tmp_path / "section" / "section.json").read_text()
