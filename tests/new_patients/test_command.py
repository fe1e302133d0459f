import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.prediction.estimator import RiskModel


@pytest.mark.parametrize("model", ["panel", "full"])
@pytest.mark.parametrize("kind", ["log", "linear", "counts"])
def test_a_patient_gets_the_workflows_risk_alone_or_among_others(clinic, kind, model):
    if kind != "log":
        clinic.values = (
            2**clinic.values if kind == "linear" else clinic.rng.poisson(2**clinic.values) + 0 * clinic.values
        )
    clinic.train()
    for table in (clinic.values[::-1], clinic.values[["S7"]]):
        for oriented in (table, table.T):
            assert len(clinic.is_right(oriented, model=model)) == table.shape[1]
    clinic.values.index = clinic.values.index.str.lower()
    one_table = clinic.clinical.join(clinic.values.T)
    for rows in (one_table, one_table.iloc[[7]]):
        clinic.is_right(rows, model=model, clinical=None)
    other = {"log": lambda x: 2**x, "linear": np.log2, "counts": lambda x: 1e6 * x / x.sum()}[kind]
    clinic.refuses("on another scale", other(clinic.values[["S7"]]), model=model)


def test_a_star_file_is_scored_by_the_frozen_reference(clinic):
    genes = [f"ENSG{j:011}" for j in range(1, 41)]
    clinic.values = pd.DataFrame(
        clinic.rng.poisson(2**clinic.values), [f"{gene}.1" for gene in genes], clinic.values.columns
    )
    clinic.train()
    lines = [
        "# gene-model: GENCODE v36",
        "gene_id\tgene_name\tgene_type\tunstranded\tstranded_first",
        "N_unmapped\t\t\t999999\t9",
    ]
    lines += [
        f"{gene}.2\tA{gene[-2:]}\tprotein_coding\t{count}\t1"
        for gene, count in zip(genes, clinic.values["S7"], strict=True)
    ]
    Path("gdc/a").mkdir(parents=True)
    (file := Path("gdc/a/a.star_gene_counts.tsv")).write_text("\n".join(lines) + "\n")
    assert clinic.is_right(file, "--sample", "S7").index.tolist() == ["S7"]
    assert (
        clinic.predict(file, clinical=clinic.clinical.loc[["S7"]])["score"].item()
        == clinic.fitted["panel"]["score"]["S7"]
    )
    clinic.refuses("--sample", file)
    Path("gdc/sample_sheet.tsv").write_text(f"File Name\tSample ID\tCase ID\n{file.name}\tS7\tP7\n")
    clinic.is_right("gdc")
    clinic.refuses("counts of all genes", clinic.values.loc[clinic.panel])


def test_a_patient_is_never_given_anothers_clinical_row(clinic):
    clinic.train()
    alone = clinic.values[["S7"]]
    clinic.refuses("no sample id is in both", alone, clinical=clinic.clinical.loc[["S8"]])
    numbered = clinic.clinical.set_axis(pd.RangeIndex(100, 160, name="sample"))
    clinic.refuses(
        "no sample id is in both", alone.set_axis([str(numbered["age"].iloc[0])], axis=1), clinical=numbered
    )
    clinic.clinical.loc[["S7"], ["age", "stage", "site"]].to_csv("bare.csv", index=False)
    clinic.is_right(alone, clinical="bare.csv")
    clinic.refuses(
        "differ in 'age'", alone, clinical=pd.concat([clinic.clinical, clinic.clinical.assign(age=50)])
    )
    clinic.refuses("give them with --clinical", clinical=None)
    clinic.refuses("no clinical column 'stage'", clinical=clinic.clinical.drop(columns="stage"))
    clinic.refuses("must be one of I, II, III", clinical=clinic.clinical.assign(stage="IV"))
    for age in (20_000, -9):
        clinic.refuses("another unit", alone, clinical=clinic.clinical.assign(age=age))
    clinic.is_right(clinical=clinic.clinical.assign(age=lambda rows: rows["age"].map("{} years".format)))


def test_a_gap_leaves_only_that_patient_without_a_score(clinic):
    clinic.train()
    values, clinical = clinic.values.copy(), clinic.clinical.drop("S3")
    values.loc["G3", "S1"], clinical.loc["S2", "age"] = np.nan, -9
    risks = clinic.predict(values, "--missing=-9", clinical=clinical)
    assert risks.index[risks["score"] == ""].tolist() == ["S1", "S2", "S3"] and "57 of 60" in clinic.told
    assert "no usable value of 'G3'" in risks["note"]["S1"] and "no age" in risks["note"]["S2"]
    assert risks["score"][4:].equals(clinic.fitted["panel"]["score"][4:])
    clinic.refuses("no patient can be scored", values[["S1"]])
    terms = json.loads(Path("full.json").read_text())["features"]
    values.loc[terms["ids"][np.abs(terms["coefficients"]).argmin()], "S5"] = np.nan
    slight = clinic.predict(values, model="full").loc["S5"]
    assert "taken as average" in slight["note"]
    assert float(slight["score"]) == pytest.approx(float(clinic.fitted["full"]["score"]["S5"]), abs=0.01)


def test_missing_genes_and_other_scales_stop_it_unless_rescaled(clinic):
    clinic.train(strata=[])
    clinic.refuses("lacks 1 of the model's 5 features: 'G3'", clinic.values.drop("G3"))
    clinic.refuses("none of the model's features", clinic.values.rename("probe_{}".format))
    clinic.refuses("on another scale", clinic.values + 1.5, model="full")
    right = clinic.fitted["panel"]["score"].astype(float)
    for other in (3 * clinic.values - 20, 2**clinic.values.T):
        np.testing.assert_allclose(
            clinic.predict(other, "--rescale")["score"].astype(float), right, atol=0.03
        )
    fewer = clinic.predict(clinic.values.drop("G9"), "--rescale", model="full")["score"].astype(float)
    assert "lacks 1 of" in clinic.told and 0.99 < fewer.corr(clinic.fitted["full"]["score"].astype(float)) < 1
    clinic.refuses("too much to do without", clinic.values.drop([*clinic.panel[1:], "G3"]), "--rescale")
    clinic.refuses("at least 10 patients", clinic.values[["S7"]], "--rescale")


def test_a_symbol_names_a_probe_but_another_probe_does_not_stand_in(clinic):
    clinic.values.insert(0, "symbol", [f"A{j}" for j in range(40)])
    clinic.train()
    clinic.is_right(clinic.values.set_index("symbol"))
    other_chip = clinic.values.rename("ILMN_{}".format)
    clinic.refuses("none of the model's features", other_chip)
    assert len(clinic.predict(other_chip, "--rescale")) == 60


def test_a_maf_gives_the_scores_of_the_mutation_matrix(clinic):
    carriers = clinic.values.gt(clinic.values.quantile(0.7, axis=1), axis=0)
    calls = [(gene, sample, "Missense_Mutation") for (gene, sample), has in carriers.stack().items() if has]
    maf = pd.DataFrame(calls, columns=["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"])
    maf.to_csv("all.maf", sep="\t", index=False)
    maf.query("Tumor_Sample_Barcode == 'S7'").to_csv("one.maf", sep="\t", index=False)
    clinic.train()
    clinic.refuses("not trained on mutations", "all.maf")
    clinic.values = carriers.astype(int).rename(lambda gene: f"{gene.lower()}_mut")
    clinic.train()
    assert [len(clinic.is_right(file, model="full")) for file in ("all.maf", "one.maf")] == [60, 1]


def test_a_model_without_genes_needs_only_the_patients(clinic):
    clinic.train()
    ages = clinic.clinical[["age"]]
    model = RiskModel(0).fit(clinic.values.T, ages["age"] + clinic.rng.normal(0, 9, 60) > 60, adjust=ages)
    model.save("panel.json")
    for table in (clinic.values, clinic.values.T):
        scores = clinic.predict(table)["score"].astype(float)
        np.testing.assert_allclose(scores, model.predict(clinic.values.T, adjust=ages), rtol=1e-9)


def test_the_output_is_safe_and_never_an_input(clinic):
    clinic.train()
    Path("link.tsv").symlink_to("clinical.csv")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    for output in ("expr.tsv", "./clinical.csv", "link.tsv", "panel.json", ".", "absent/risks.tsv"):
        clinic.refuses("--output", "expr.tsv", "--output", output)
    assert before == {file: file.read_bytes() for file in Path().iterdir()}
    renamed = {"S1": "=1+1"}
    options = ("--output", "risks.csv", "--horizons", "200", "100")
    clinic.predict(clinic.values.rename(columns=renamed), *options, clinical=clinic.clinical.rename(renamed))
    risks = pd.read_csv("risks.csv")
    assert risks["sample"][1] == "'=1+1" and (risks["risk_100"] < risks["risk_200"]).all()
    clinic.refuses("where its follow-up ends", "expr.tsv", "--horizons", "1e9")


def test_a_damaged_or_newer_model_is_refused(clinic):
    clinic.values = clinic.rng.poisson(2**clinic.values) + 0 * clinic.values
    clinic.train()
    text = Path("panel.json").read_text()
    model, record = json.loads(text), json.loads(text)["preparation"]
    faults = [record | {key: [[]]} for key in record.keys() - {"collapse"}]
    faults += [record | {"scale": "logit"}, record | {"reference": [1]}, record | {"mean_factor": None}]
    for content in (text[:900], *(json.dumps(model | {"preparation": fault}) for fault in faults)):
        Path("bad.json").write_text(content)
        clinic.refuses("bad.json is damaged", model="bad")
    Path("bad.json").write_text(json.dumps(model | {"version": 2}))
    clinic.refuses("upgrade survsieve", model="bad")
    clinic.refuses("absent.json does not exist", model="absent")


def test_a_model_from_python_serves_and_the_command_stays_light(clinic):
    X = clinic.values.T
    model = RiskModel(3).fit(X, X["G3"] > X["G3"].mean())
    model.save("panel.json")
    predicted = clinic.predict(X, clinical=None)["predicted"].astype(float)
    np.testing.assert_allclose(predicted, model.predict_proba(X)[:, 1], rtol=1e-9)
    code = """import sys, survsieve.cli
assert not {"numpy", "pydantic"} & set(sys.modules)
survsieve.cli.main(["predict", "panel.json", "new.csv"])
assert not {"numba", "matplotlib", "sklearn", "sksurv", "scipy.stats"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    clinic.refuses("on another scale", 2**X, clinical=None)
