"""From tables and a GMT file to the signals' section, with a held-out group and names that must stay text."""

import numpy as np
import pandas as pd

from survsieve.io.tsv import read_table
from survsieve.report.page import render


def test_a_programme_is_found_labelled_and_replicated(workflow):
    generator = np.random.default_rng(1)
    X, hidden = generator.normal(8, 1, (200, 120)), generator.normal(size=200)
    X[:, :15] += 1.5 * hidden[:, None]
    samples, genes = pd.Index([f"s{k}" for k in range(200)], name="sample"), [f"G{k}" for k in range(120)]
    pd.DataFrame(X, samples, genes).to_csv(workflow.folder / "x.csv")
    clinical = {
        "time": generator.exponential(size=200) / np.exp(hidden),
        "dead": "y",
        "site": ["a", "b"] * 100,
    }
    pd.DataFrame(clinical, samples).to_csv(workflow.folder / "c.csv")
    sets = {"=<b>$x$": genes[:20], "rest": genes[60:90], "absent": ["A", "B", "C"]}
    lines = ["\t".join([name, "", *map(str.lower, own)]) for name, own in sets.items()]
    (workflow.folder / "s.gmt").write_text("\n".join(lines))
    cohort = {"name": "c", "expression": "x.csv", "clinical": "c.csv", "time": "time", "gene_sets": "s.gmt"}
    cohort |= {"status": {"column": "dead", "event": ["y"], "censored": ["n"]}, "signal_alpha": 0.01}
    cohort |= {"holdout": {"column": "site", "value": "b"}}
    workflow({"cohorts": [cohort]}, "results/figures/cohorts/c/signals")

    folder = workflow.results / "cohorts" / "c"
    assert read_table(folder / "signals.tsv", ["gene_sets"])["gene_sets"].tolist() == ["=<b>$x$ (15)"]
    members = read_table(folder / "signal_genes.tsv", ["feature"]).set_index("feature")
    assert set(members.index) == set(genes[:15])
    values = pd.DataFrame(X, samples, genes)[members.index]
    scores = read_table(folder / "signal_scores.tsv", ["sample"]).set_index("sample")["signal_1"]
    by_hand = (values - members["centre"]) / members["scale"] @ members["weight"]
    np.testing.assert_allclose(scores[samples], by_hand, atol=1e-5)
    q_values = read_table(folder / "gene_sets.tsv", ["set"]).set_index("set")["q_value"]
    assert q_values["=<b>$x$"] < 1e-4 and q_values["rest"] > 0.01 and np.isnan(q_values["absent"])
    page = render([workflow.results / "figures" / "cohorts" / "c" / "signals"], "")
    assert (
        "rich in =&lt;b&gt;$x$" in page and "1 of 1 signal found without them kept the same direction" in page
    )
