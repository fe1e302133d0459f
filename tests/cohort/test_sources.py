"""Downloads as they come."""

import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.cohorts import Cohort
from survsieve.io.tables import cells

ALONE = {"clinical": None, "expression": None}


def write_cbioportal(name, table):
    described = "".join(
        "#" + "\t".join([word] * table.shape[1]) + "\n" for word in ("Name", "About", "STRING", "1")
    )
    Path("study", name).write_text(described + table.to_csv(sep="\t", index=False))


@pytest.fixture
def cbioportal(study):
    Path("study").mkdir()
    people = study.clinical.assign(PATIENT_ID=[f"P-{number}" for number in range(40)])
    samples = people[["PATIENT_ID"]].assign(SAMPLE_ID=people["sample"], SAMPLE_TYPE="Primary")
    samples.loc[40] = "P-0", "A-met", "Metastasis"
    study.values["A-met"] = study.rng.normal(8, 1, 60)
    write_cbioportal("data_clinical_patient.txt", people.drop(columns="sample")[::-1])
    write_cbioportal("data_clinical_sample.txt", samples)
    study.values.to_csv("study/data_mrna.txt", sep="\t", index_label="Hugo_Symbol")
    return study


@pytest.mark.parametrize("form", [None, "gztar", "zip"])
def test_a_cbioportal_study(cbioportal, form):
    path = shutil.make_archive("packed", form, ".", "study") if form else "study"
    cbioportal.is_right(**ALONE, cbioportal=path)
    assert cbioportal.reasons == {"A-met": "another sample of the patient was kept"}


def test_a_study_with_mutations_as_well(cbioportal):
    rows = [
        ("TP53", "S0", "Missense_Mutation"),
        ("TP53", "S0", "Splice_Site"),
        ("VHL", "S1", "Nonsense_Mutation"),
    ]
    maf = pd.DataFrame(
        [*rows, ("TP53", "S2", "Silent")],
        columns=["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"],
    )
    Path("study/data_mutations.txt").write_text("#version 2.4\n" + maf.to_csv(sep="\t", index=False))
    Path("study/case_lists").mkdir()
    Path("study/case_lists/cases_sequenced.txt").write_text("stable_id: x\ncase_list_ids: S0\tS1\tS2\tS3\n")
    cbioportal.refuses("2 profiles; name one under expression: 'data_mrna.txt'", **ALONE, cbioportal="study")
    cohort = cbioportal.prepare(clinical=None, cbioportal="study", expression="data_mutations.txt")
    assert cohort.data.X.tolist() == [[1, 0], [0, 1], [0, 0], [0, 0]] and cohort.names.tolist() == [
        "TP53",
        "VHL",
    ]


@pytest.mark.parametrize(
    "text",
    [
        'Hugo_Symbol,Note,Tumor_Sample_Barcode,Variant_Classification\nVHL,"a, b",S1,x\nBAP1,,S0,x\n',
        "My study\r\rhugo symbol;Tumor Sample Barcode;VARIANT_CLASSIFICATION\rVHL;S1;x\r;;\r  \rBAP1;S0;x\r",
        '"Hugo_Symbol"\t"Tumor_Sample_Barcode"\t"Variant_Classification"\n"VHL"\t"S1"\t"x"\n"BAP1"\t"S0"\t"x"\n',
    ],
)
def test_a_maf_as_spreadsheets_save_it(study, text):
    Path("saved.maf").write_bytes(text.encode())
    cohort = study.prepare(expression="saved.maf")
    assert dict(zip(cohort.samples, cohort.names[cohort.data.X.argmax(axis=1)], strict=True)) == {
        "S0": "BAP1",
        "S1": "VHL",
    }


def test_a_gdc_download(study):
    counts = study.rng.poisson(study.rng.uniform(30, 3000, (60, 1)), (60, 41))
    genes = [f"ENSG{number:011}.3" for number in range(60)]
    cases = [f"C3N-{number:05}" for number in (*range(40), 0)]
    sheet = pd.DataFrame(
        {"File Name": [f"f{j}.rna_seq.augmented_star_gene_counts.tsv" for j in range(41)], "Case ID": cases}
    )
    sheet["Sample ID"] = [f"{case}-0{j // 40 + 1}, {case}-09" for j, case in enumerate(cases)]
    sheet.assign(**{"Tissue Type": ["Tumor"] * 40 + ["Normal"]}).to_csv("sheet.tsv", sep="\t", index=False)
    for j, name in enumerate(sheet["File Name"]):
        table = pd.DataFrame(
            {"gene_id": genes, "gene_name": study.values.index, "unstranded": counts[:, j], "tpm": 1.5}
        )
        head, body = table[:: 1 - 2 * (j % 2)].to_csv(sep="\t", index=False).split("\n", 1)
        (file := Path("download", f"uuid{j}", name)).parent.mkdir(parents=True)
        file.write_text(f"# gene-model: GENCODE v36\n{head}\nN_unmapped\t\t99999\t\n{body}")
    study.values = pd.DataFrame(counts, genes, [*study.values.columns, "normal"])
    expected = study.prepare().data
    study.clinical = study.clinical.assign(sample=cases[:40]).rename(
        columns={"sample": "cases.submitter_id", "days": "diagnoses.days"}
    )
    keys = {"expression": None, "gdc": "download", "clinical": ["clinical.tsv", "sheet.tsv"]}
    cohort = study.prepare(**keys)
    np.testing.assert_allclose(cohort.data.X, expected.X)
    assert cohort.data.y.tolist() == study.days.tolist() and cohort.names[1] == "G1"
    assert study.reasons == {"C3N-00000-02": "normal tissue"}
    study.refuses("no sample sheet", **keys | {"clinical": "clinical.tsv"})
    file.write_text(file.read_text().rsplit("\n", 5)[0])
    study.refuses("cut short", **keys)


@pytest.mark.parametrize("writer", ["to_csv", "to_excel", "to_parquet"])
def test_one_table(study, writer):
    table = pd.concat([study.clinical, study.values.T.reset_index(drop=True)], axis=1).infer_objects()
    table = table.assign(tp53_mut=["0", "R175H", "0", "X125_splice"] * 10, remark="none")
    getattr(table, writer)("all.xlsx", index=False)
    keys = {"expression": "all.xlsx", "clinical": None}
    assert study.is_right(**keys, features={"first": "G0", "last": "G59"}).samples[1] == "S1"
    cohort = study.prepare(**keys, features={"pattern": "_mut$"})
    assert cohort.data.X[:, 0].tolist() == [0, 1] * 20 and cohort.names.tolist() == ["TP53"]
    study.refuses("named like the outcome|not a number", **keys, features={"first": "days", "last": "G59"})
    study.refuses("features: {first", **keys)


def test_an_h5ad_file(study):
    anndata = pytest.importorskip("anndata")
    from scipy.sparse import csr_matrix

    obs = study.clinical.astype({"days": int, "vital": "category"}).set_index("sample")
    var = pd.DataFrame({"feature_name": [f"A{j}" for j in range(60)]}, study.values.index)
    with pd.option_context("future.infer_string", False):
        plain = [
            frame.set_axis(frame.index.astype(object)).astype(
                {name: object for name in ("vital", "feature_name") if name in frame}
            )
            for frame in (obs, var)
        ]
        anndata.AnnData(csr_matrix(study.values.T), *plain).write_h5ad("cells.h5ad")
    assert study.is_right(expression="cells.h5ad", clinical=None).names[2] == "A2"


def test_a_matrix_of_variants_becomes_zeros_and_ones(study):
    mutated = study.rng.random((60, 40)) < 0.3
    for wild_type in ("", "WT", "0"):
        study.values = pd.DataFrame(
            np.where(mutated, "Missense", wild_type), study.values.index, study.values.columns
        )
        assert (study.prepare().data.X == mutated.T).all() and "all 0 or 1" in study.notes


def test_the_sheet_is_the_visible_one_or_the_named_one(study):
    with pd.ExcelWriter("book.xlsx") as book:
        study.clinical.assign(vital="Dead", more=1).to_excel(book, sheet_name="draft", index=False)
        study.clinical.to_excel(book, sheet_name="final", index=False)
    study.refuses("sheets 'draft', 'final'; name one under sheet", clinical="book.xlsx")
    study.is_right(clinical="book.xlsx", sheet="Final")
    book = openpyxl.load_workbook("book.xlsx")
    book["draft"].sheet_state = "hidden"
    book.save("book.xlsx")
    study.is_right(clinical="book.xlsx")
    assert "(sheet final)" in study.notes
    book["final"]["Z1048576"] = "stray"
    book.save("book.xlsx")
    study.refuses("reach row 1,048,576 and column Z", clinical="book.xlsx")


def test_a_clinical_table_past_the_limit_is_not_parsed(study, monkeypatch):
    monkeypatch.setattr(cells, "MAX_CELLS", 50)
    study.refuses("limit of 50 cells")


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        (
            {
                "cbioportal": "kirc/cbioportal",
                "time": "OS_MONTHS",
                "status": ("OS_STATUS", "1:DECEASED", "0:LIVING"),
            },
            (455, 159),
        ),
        (
            {
                "expression": "kirc/xena/miRNA_HiSeq_gene.gz",
                "clinical": "kirc/xena/KIRC_clinicalMatrix.gz",
                "time": ["days_to_death", "days_to_last_followup"],
                "status": ("vital_status", "DECEASED", "LIVING"),
            },
            (240, 72),
        ),
        (
            {
                "expression": "metabric/METABRIC_RNA_Mutation.csv.gz",
                "features": {"first": "brca1", "last": "ugt2b7"},
                "time": "overall_survival_months",
                "status": ("death_from_cancer", "Died of Disease", ["Living", "Died of Other Causes"]),
            },
            (1903, 622),
        ),
    ],
)
def test_public_downloads(shared_data, monkeypatch, keys, counts):
    monkeypatch.chdir(shared_data)
    status = dict(zip(("column", "event", "censored"), keys["status"], strict=True))
    settings = Cohort(name="c", **keys | {"status": status})
    data = prepare_cohort(settings, settings.files)[0].data
    assert (data.n, data.event.sum()) == counts
