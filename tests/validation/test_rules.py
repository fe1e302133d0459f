import pandas as pd
import pytest

from survsieve.cohort.store import load_cohort
from survsieve.io.tsv import read_table
from survsieve.prediction.formula import Formula
from survsieve.prediction.patients import score_patients

COHORT = {"name": "a", "embedded": "gse10846", "strata": ["arm"], "repeats": 2, "permutations": 2}
SCHEMES = {"nested_folds": 2, "external": "b", "refit_table": True}
OTHER = {"name": "b", "embedded": "gse10846"}


def test_the_evidence_reaches_its_tables_and_sections(workflow):
    config = {"methods": ["cv", "pcvl"], "cohorts": [COHORT | SCHEMES, OTHER]}
    targets = ["results/cohorts/a/validation.tsv"]
    targets += [
        f"results/figures/cohorts/a/{part}"
        for part in ("evidence", "validation", "methods", "refits", "model")
    ]
    workflow(config, *targets)
    folder, figures = workflow.results / "cohorts" / "a", workflow.results / "figures" / "cohorts" / "a"
    genes, shorter = (read_table(folder / "evidence" / f"{name}.tsv") for name in ("cv", "pcvl"))
    assert set(genes.loc[genes["also_selected_by"] == "pcvl", "feature"]) == {*shorter["feature"]} & {
        *genes["feature"]
    }
    assert genes["return_rate"].isin([0, 0.5, 1]).all() and genes["return_rate"].iloc[0] == 1
    assert read_table(folder / "validation.tsv")["method"].tolist() == ["cv", "pcvl"]
    paragraph = (folder / "methods.txt").read_text(encoding="utf-8")
    for fact in ("414 samples (165 events)", f"{len(genes)} selected", "2-fold nested", "Ternès"):
        assert fact in paragraph
    assert "On pure noise" in (figures / "evidence" / "section.json").read_text()
    for part in ("validation", "model"):
        assert "414 of the 414 external samples" in (figures / part / "section.json").read_text()
    assert (figures / "validation" / "risk_groups_nested.png").is_file()
    assert (figures / "model" / "nomogram.png").is_file()

    cohort, fitted = load_cohort(folder / "cohort.npz"), read_table(folder / "model" / "fitted.tsv")
    features = pd.DataFrame(cohort.data.X, cohort.samples, cohort.data.feature_names)
    for name, expected in fitted.groupby("model"):
        model = Formula.load(folder / "model" / f"{name}.json")
        found = score_patients(model, features, pd.DataFrame(cohort.clinical, cohort.samples))
        numbers = expected.select_dtypes(float)
        assert found[numbers.columns].to_numpy() == pytest.approx(numbers.to_numpy(), rel=1e-9)
        assert model.validation[0]["harrell_c"] > 0.55 and len(model.strata) == 2

    refits = read_table(folder / "refits" / "summary.tsv").set_index("method")
    assert refits.loc["cv", "selected"] == len(genes) and refits.loc["pcvl", "noise_starred"] > 0
    assert "noise earns" in (figures / "refits" / "section.json").read_text()

    config["methods"].append("cv_1se")
    planned = workflow(config, *targets, "--dry-run").stdout
    assert "rule weigh_list" in planned and "rule rerun_fit" not in planned
