"""From three studies' tables to the pool's sections."""

from pool_examples import config, studies
from survsieve.io.tsv import read_table
from survsieve.prediction.formula import Formula
from survsieve.report.page import render


def test_a_pool_is_scanned_by_study_and_validated_without_each(workflow):
    sections = [f"results/figures/cohorts/all/{name}" for name in ("genes", "model")]
    workflow(config(studies(), workflow.folder), *sections, "results/cohorts/all/genes/partial.pdf")
    folder = workflow.results / "cohorts" / "all"
    predictions = read_table(folder / "model/validation/predictions.tsv", ["sample"])
    assert set(predictions["scheme"]) == {"studies"}
    assert set(predictions["sample"].str[0] + predictions["fold"].astype(str)) == {"a1", "b2", "c3"}
    model = Formula.load(folder / "model/full.json")
    assert model.preparation["scale"] == "standardized" and "partial" not in model.features.ids
    page = render([workflow.folder / section for section in sections], "")
    assert "Leaving out one study at a time, the panel" in page and "Do the studies agree?" in page
    assert "2 genes are not in every study (1 of those found)" in page
