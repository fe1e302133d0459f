"""A network's files."""

import re
from pathlib import Path

import networkx as nx
import pandas as pd

from survsieve.io.atomic import atomic
from survsieve.io.tsv import read_table
from survsieve.networks.result import Network

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read_nodes(file: str | Path) -> pd.DataFrame:
    return read_table(file, ["feature", "symbol", "nearest"])


def write_graphml(file: str | Path, network: Network, nodes: pd.DataFrame) -> None:
    """Nodes carry a label and a role, and edges every column of the edge table."""
    graph = network.to_networkx()
    for feature, symbol, role in zip(nodes["feature"], nodes["symbol"], nodes["role"], strict=True):
        graph.add_node(feature, label=_NOT_IN_XML.sub(" ", symbol or feature), role=role)
    with atomic(file) as partial:
        nx.write_graphml(nx.relabel_nodes(graph, lambda name: _NOT_IN_XML.sub(" ", name)), partial)
