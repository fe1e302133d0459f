"""One run: a GEO series through Bioconductor's packages, RMA of a tar, and trained vectors reused for a gene list."""

import gzip
import hashlib
import json
import shutil

import numpy as np
import pandas as pd
import pytest

import affymetrix as affy
import geo_fixtures as geo
from survsieve.cli import main

TARGETS = [
    "results/cohorts/series/arrays/expression.parquet",
    "results/cohorts/archive/expression.tsv.gz",
    "results/cohorts/patients/selection/ebic.tsv",
    "results/figures/cohorts/patients/arrays",
    "results/cohorts/patients/model/panel.json",
]
PROGNOSTIC = 7


def package(file):
    return {"file": file.name, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}


def write_local_cohorts(folder):
    """Returns the chip's layout. The patient P3 has a noisy array, and one probe set decides survival."""
    rng = np.random.default_rng(0)
    model = affy.Model(affy.make_layout([11] * 100, 60, 50, "Small"), rng)
    (folder / "Small.CDF").write_bytes(affy.binary_cdf(model.layout))
    batches = [(f"R{batch}_{array}", batch) for batch in range(6) for array in range(2 + batch % 3)]
    signals = np.vstack([model.batch(2 + batch % 3)[1] for batch in range(6)])
    model.write(folder / "reference", [sample for sample, _ in batches], signals)
    pd.DataFrame(batches, columns=["sample", "batch"]).to_csv(folder / "batches.csv", index=False)
    truth, signals = model.batch(60)
    signals[3] += rng.normal(0, 1, signals.shape[1])
    names = [f"P{number}" for number in range(60)]
    model.write(folder / "patients", names, signals)
    years = rng.exponential(np.exp(-4 * (truth[:, PROGNOSTIC] - model.level[PROGNOSTIC])))
    pd.DataFrame({"id": names, "years": years, "vital": "dead"}).to_csv(folder / "clinical.csv", index=False)
    return model.layout


@pytest.fixture(scope="module")
def run(module_workflow):
    layout = write_local_cohorts(module_workflow.folder)
    cels = {
        f"GSM{k}.CEL.gz": gzip.compress(affy.xda_cel(scan), 1) for k, scan in enumerate(affy.toy_scans(), 1)
    }
    (module_workflow.folder / "raw.tar").write_bytes(affy.tar_of(cels))
    replies = {f"/{name}": data for name, data in cels.items()}
    replies |= {f"/bioc/{file.name}": file.read_bytes() for file in (affy.TOY_CDF, affy.TOY_VECTORS)}
    replies[geo.MATRIX_PATH] = geo.packed(geo.series_matrix([["age: 1"]] * 6, {}, "GPL570"))
    local = {"cdf": "Small.CDF", "summarization": "frma"}
    outcome = {"clinical": "clinical.csv", "time": "years", "nested_folds": 0}
    outcome["status"] = {"column": "vital", "event": ["dead"], "censored": ["alive"]}
    packages = {"cdf": package(affy.TOY_CDF), "frozen_vectors": package(affy.TOY_VECTORS)}
    trained = "results/cohorts/reference/arrays/vectors.npz"
    with geo.serve(replies) as (url, asked):
        config = {
            "methods": ["ebic"],
            "geo_url": url,
            "bioconductor_url": f"{url}/bioc",
            "chip_packages": [{"chip": "Toy", "platform": "GPL570", **packages}],
            "array_jobs": 2,
            "cohorts": [
                {
                    "name": "series",
                    "geo": "GSE1234",
                    "summarization": "frma",
                    "frma_estimator": "bioconductor",
                },
                {"name": "archive", "cel": "raw.tar", "summarization": "rma"},
                {
                    "name": "reference",
                    "cel": "reference",
                    "train_vectors": True,
                    "batches": "batches.csv",
                    **local,
                },
                {"name": "patients", "cel": "patients", "frozen_vectors": trained, **local, **outcome},
            ],
        }
        module_workflow(config, *TARGETS)
    return module_workflow.results, layout, asked, config


def test_a_geo_series_gets_bioconductors_values(run):
    values, peer = pd.read_parquet(run[0].parent / TARGETS[0]), affy.toy_values()
    assert list(values.columns) == [f"GSM{k}" for k in range(1, 7)]
    np.testing.assert_allclose(values.loc[peer["sets"]], peer["bioconductor"], atol=1e-9)
    assert len(run[2]) == len(set(run[2]))  # two cohorts use the CDF, and it is fetched once


def test_a_tar_gets_affys_values(run):
    values, peer = pd.read_csv(run[0].parent / TARGETS[1], sep="\t", index_col=0), affy.toy_values()
    np.testing.assert_allclose(values.loc[peer["sets"]], peer["rma"], atol=1e-6, rtol=0)


def test_cel_files_become_a_gene_list(run):
    genes = pd.read_csv(run[0].parent / TARGETS[2], sep="\t")
    assert genes["feature"][0] == run[1].probe_sets[PROGNOSTIC]


def test_the_report_names_the_noisy_array(run):
    section = json.loads((run[0].parent / TARGETS[3] / "section.json").read_text())
    assert "60 arrays summarized by fRMA" in section["findings"][0]
    outliers = next(block for block in section["blocks"] if block.get("caption") == "Outlying arrays.")
    reasons = dict(row[:2] for row in outliers["rows"])
    assert "high GNUSE" in reasons["P3"]
    assert len(reasons) <= 3


def test_one_cel_file_gets_the_risk_that_the_workflow_gave_it(run, monkeypatch):
    monkeypatch.chdir(run[0].parent)
    cohort = run[0] / "cohorts" / "patients"
    fitted = pd.read_csv(cohort / "model" / "fitted.tsv", sep="\t", dtype=str).set_index(["model", "sample"])
    shutil.copy(cohort / "model" / "full.json", "full.json")
    one, vectors = (
        str(next((run[0].parent / "patients").glob("P7.*"))),
        str(cohort / "arrays" / "vectors.npz"),
    )
    for model, count, *arguments in [
        ("panel", 60, str(cohort / "model" / "panel.json"), "patients"),
        ("panel", 1, str(cohort / "model" / "panel.json"), one),
        ("full", 1, "full.json", one, "--vectors", vectors),
        ("full", 1, "full.json", one, "--vectors", vectors, "--cdf", "Small.CDF"),
    ]:
        main(["predict", *arguments, "--output", "risks.tsv"])
        risks = pd.read_csv("risks.tsv", sep="\t", dtype=str).set_index("sample")
        assert len(risks) == count and risks.drop(columns="note").equals(fitted.loc[model].loc[risks.index])
        assert count == 1 or "poor array" in risks["note"]["P3"]


def test_cel_files_need_the_models_own_chip_and_vectors(run, monkeypatch, capsys):
    monkeypatch.chdir(run[0].parent)
    cohort = run[0] / "cohorts" / "patients"
    panel, stored = cohort / "model" / "panel.json", dict(np.load(cohort / "arrays" / "vectors.npz"))
    np.savez("other.npz", **stored | {"effect": stored["effect"] + 0.01})
    model = json.loads(panel.read_text())
    after_rma = pd.read_parquet(run[0] / "cohorts" / "archive" / "arrays" / "expression.parquet").attrs
    (run[0].parent / "rma.json").write_text(json.dumps(model | {"preparation": {"arrays": after_rma}}))
    shutil.copy(panel, "moved.json")
    for cause, arguments in {
        "its chip is Toy": [str(panel), "raw.tar"],
        "other frozen vectors": [str(panel), "patients", "--vectors", "other.npz"],
        "give --vectors": ["moved.json", "patients"],
        "trained on RMA": ["rma.json", "patients"],
    }.items():
        with pytest.raises(SystemExit):
            main(["predict", *arguments])
        assert cause in capsys.readouterr().err
    main(["predict", "rma.json", "patients", "--rescale", "--cdf", "Small.CDF", "--output", "risks.tsv"])
    scores = pd.read_csv("risks.tsv", sep="\t", index_col=0)["score"]
    fitted = (
        pd.read_csv(cohort / "model" / "fitted.tsv", sep="\t").query("model == 'panel'").set_index("sample")
    )
    assert scores.corr(fitted["score"]) > 0.9


def test_a_failed_retraining_keeps_the_trained_vectors(run, module_workflow):
    target = "results/cohorts/reference/arrays/vectors.npz"
    vectors, batches = module_workflow.folder / target, module_workflow.folder / "batches.csv"
    trained = vectors.read_bytes()
    batches.write_text(batches.read_text().replace("R0_0", "typo"))
    failed = module_workflow(run[3], target, check=False)
    assert failed.returncode and "R0_0" in failed.stdout and vectors.read_bytes() == trained
