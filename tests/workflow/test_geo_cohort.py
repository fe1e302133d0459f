"""From a GEO accession on a loopback server to a gene list, with names that must stay text."""

import gzip

import numpy as np

import geo_fixtures as fake
from survsieve.report.page import render


def test_a_series_becomes_a_gene_list(workflow):
    rng = np.random.default_rng(1)
    values = rng.normal(8, 1, (12, 60)).round(3)
    values[2:, :30] += 3
    years = np.exp(8 - values[0] + rng.normal(0, 0.2, 60)).round(4)
    fields = [
        [f"os: {time}", "vital: dead", f"<script>: {'=1+1' if i < 30 else 'b'}"]
        for i, time in enumerate(years)
    ]
    fields[0][1] = "vital: NA"
    probes = ["=1+1", *(f"p{number}" for number in range(11))]
    replies = {
        fake.MATRIX_PATH: fake.packed(fake.series_matrix(fields, dict(zip(probes, values, strict=True)))),
        fake.ANNOT_PATH: fake.packed(fake.annotation({"=1+1": "<script>"})),
    }
    status = {"column": "vital", "event": ["dead"], "censored": ["alive"]}
    cohorts = [{"name": "c", "geo": "GSE1234", "time": "os", "status": status}]
    made = ("selection/ebic.tsv", "expression.tsv.gz", "geo_samples.tsv")
    targets = [f"results/cohorts/c/{name}" for name in made]
    with fake.serve(replies) as (url, asked):
        config = {"geo_url": url, "methods": ["ebic"], "cohorts": cohorts}
        workflow(config, *targets, "results/figures/cohorts/c/samples", "results/geo/GSE1234/fields.tsv")
    assert asked == list(replies)
    folder = workflow.results / "cohorts" / "c"
    assert "\n'=1+1\t<script>\t" in (folder / "selection" / "ebic.tsv").read_text()
    assert b"\n'=1+1\t" in gzip.decompress((folder / "expression.tsv.gz").read_bytes())
    assert f"GSM1\t{years[0]}\t\tFalse\tvital is missing\t" in (folder / "samples.tsv").read_text()
    assert "'=1+1 (30), b (30)" in (workflow.results / "geo" / "GSE1234" / "fields.tsv").read_text()
    page = render([workflow.results / "figures" / "cohorts" / "c" / "samples"], "")
    assert "<script>" not in page and "Check for a batch: &lt;script&gt; explains" in page
    assert "59 of 60 samples were included" in page
