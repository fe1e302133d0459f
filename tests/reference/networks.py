"""Freeze qgraph's and corpcor's answers: python tests/reference/networks.py PTSD_CSV [RSCRIPT]."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from survsieve.cohort import gse10846

HERE = Path(__file__).parent


def gene_tables():
    """The most variable probe sets of the embedded cohort, with more samples than genes and with fewer."""
    expression = gse10846.load()[0]
    genes = expression[expression.var().nlargest(30).index]
    return {"genes": genes, "wide_genes": genes.iloc[:28]}


def ask_r(table, rscript):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name)
        return json.loads(subprocess.check_output([rscript, HERE / "networks.R", file.name]))


if __name__ == "__main__":
    tables = gene_tables() | {"ptsd": pd.read_csv(sys.argv[1], index_col=0)}
    answers = {name: ask_r(table, [*sys.argv, "Rscript"][2]) for name, table in tables.items()}
    (HERE / "networks.json").write_text(json.dumps(answers, separators=(",", ":")) + "\n")
