"""Other ordinary ways to write an id, a time, a code or a matrix: the clean result, or a stop that names the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.genes import Genes, match_genes
from survsieve.cohort.scale import blank_missing_codes

COMPETING = {"column": "vital", "event": "Dead", "censored": "Alive", "competing": "Other"}
DATES = {"start": "from", "end": "to"}


def dates(study):
    start = pd.Timestamp("2010-01-25") + pd.to_timedelta(11 * np.arange(40), "D")
    return start, start + pd.to_timedelta(study.days, "D")


def as_counts(study):
    study.values[:] = study.rng.poisson(study.rng.uniform(30, 3000, (60, 1)), (60, 40))


@pytest.mark.parametrize(("measured", "described"), [(0, 1), (1, 0)])
def test_numbers_from_0_do_not_join_numbers_from_1(study, measured, described):
    study.rename(*([str(first + row) for row in range(40)] for first in (measured, described)))
    study.refuses("from 0.*from 1")


@pytest.mark.parametrize("heading", ["pid", "TumorID", "SUBJID", "code"])
def test_row_numbers_of_a_matrix_are_not_its_samples(study, heading):
    ids = study.rng.permutation(40) + 1
    study.clinical = study.clinical.drop(columns="sample").assign(**{heading: ids})
    study.values.T.set_axis(pd.Index(ids, name=heading)).reset_index().set_axis(range(1, 41)).to_csv("r.csv")
    if heading == "code":
        study.refuses("row numbers.*'code'", expression="r.csv")
    else:
        study.is_right(expression="r.csv")


def test_an_h5ad_file_with_numbered_rows_goes_by_its_id_column(study):
    anndata = pytest.importorskip("anndata")
    study.rename([str(number) for number in study.rng.permutation(40)])
    with pd.option_context("future.infer_string", False):
        obs = pd.DataFrame({"sample_id": study.values.columns.astype(int)}, list(map(str, range(40))))
        anndata.AnnData(study.values.T.to_numpy(), obs).write_h5ad("numbered.h5ad")
    study.is_right(expression="numbered.h5ad")


@pytest.mark.parametrize("form", ["bam/{}.bam", "{}.sorted.bam", "/a/b/{}_Aligned.sortedByCoord.out.bam"])
def test_samples_named_by_their_alignments_join(study, form):
    study.values.columns = list(map(form.format, study.values.columns))
    study.is_right()


@pytest.mark.parametrize(("tumour", "normal"), [("TP", "NT"), ("Tumor", "Normal"), ("T", "N")])
def test_barcodes_with_the_tissue_in_letters(study, tumour, normal):
    patients = [f"TCGA-ZZ-{9000 + number}" for number in range(40)]
    study.rename([f"{name}-{tumour}" for name in patients], patients)
    study.values[f"{patients[0]}-{normal}"] = study.rng.normal(8, 1, 60)
    study.is_right()
    assert list(study.reasons.values()) == ["normal tissue"]


def test_a_death_after_the_last_visit_is_not_cut_short(study):
    start, end = dates(study)
    seen = end - pd.to_timedelta(10 * study.dead, "D")
    study.clinical = study.clinical.assign(start=start, seen=seen, died=end.where(study.dead))
    study.refuses("List 'died' first", time={"start": "start", "end": ["seen", "died"]})
    study.is_right(time={"start": "start", "end": ["died", "seen"]})


def test_competing_deaths_hide_no_fault_in_the_times(study):
    other = np.arange(40) % 5 == 0
    study.clinical.loc[other, "vital"] = "Other"
    study.clinical["died"] = np.where(study.dead, study.days, None)
    study.clinical["seen"] = study.days - 10 * study.dead
    study.refuses("List 'died' first", time=["seen", "died"], status=COMPETING)
    study.clinical["seen"] = np.where(study.dead & (np.arange(40) > 7), None, study.days)
    study.refuses("missing for 18 of the 24", time="seen", status=COMPETING)
    study.clinical["seen"] = np.where(other, None, study.days)
    study.refuses("missing for 8 of the 8", time="seen", status=COMPETING)


def test_relapse_comes_before_death(study):
    relapsed = study.dead & (np.arange(40) % 2 == 0)
    study.clinical["relapse"] = np.where(relapsed, study.days, None)
    study.clinical["death"] = np.where(study.dead, study.days + 90 * relapsed, None)
    study.is_right(time=["relapse", "death", "days"])


@pytest.mark.parametrize("form", ["%d%b%y", "%Y-%b-%d", "%b %d, %y", "%d %B %y", "%Y-%m-%dT%H:%M:%SZ"])
def test_more_forms_of_dates(study, form):
    study.clinical["from"], study.clinical["to"] = (days.strftime(form) for days in dates(study))
    study.is_right(time=DATES)


def test_dates_that_a_spreadsheet_read_in_the_other_order(study):
    for name, days in zip(DATES.values(), dates(study), strict=True):
        days = days + pd.Timedelta(400 * (name == "to"), "D")
        study.clinical[name] = np.where(days.day > 12, days.strftime("%d/%m/%Y"), days.strftime("%Y-%d-%m"))
    study.refuses("swapped", time=DATES)


@pytest.mark.parametrize(("column", "cell"), [("from", "1900-01-01"), ("to", "2099-12-31")])
def test_a_placeholder_is_not_a_date(study, column, cell):
    study.clinical["from"], study.clinical["to"] = (days.strftime("%Y-%m-%d") for days in dates(study))
    study.clinical.loc[3, column] = cell
    study.refuses("placeholder", time=DATES)
    assert study.prepare(time=DATES, missing=[cell]).data.n == 39


def test_serial_dates_beside_an_entry_are_not_ages(study):
    study.clinical = study.clinical.assign(begun=40_000 + study.days, days=40_000 + 2 * study.days)
    study.refuses("holds dates", entry="begun")
    study.clinical = study.clinical.assign(begun=20_000 + study.days, days=20_000 + 2 * study.days)
    assert study.prepare(entry="begun").data.n == 40


@pytest.mark.parametrize(
    ("forms", "unit"),
    [(("{} mo", "{} Months"), "months"), (("{}d", "{} days"), "days"), (("{} days 00:00:00",) * 2, "days")],
)
def test_one_unit_in_two_spellings(study, forms, unit):
    study.clinical["os"] = [forms[row % 2].format(day) for row, day in enumerate(study.days)]
    assert study.is_right(time="os").time_unit == unit


@pytest.mark.parametrize("arms", [("5 mg", "10 mg", "20 mg", "placebo"), ("6 months", "1 year") * 2])
def test_a_few_labels_with_units_are_categories(study, arms):
    study.clinical["arm"] = arms * 10
    assert study.prepare(adjust="arm").data.adjust.shape[1] == len(set(arms)) - 1


@pytest.mark.parametrize(
    ("codes", "others"),
    [
        ([9], [0, 1]),
        ([9, 9], [1, 2, 3]),
        ([-1], range(30)),
        ([-7, -8], range(40, 80)),
        ([998, 999], range(40, 80)),
        ([99] * 4, range(40, 80)),
        ([999] * 4, range(20, 3000, 71)),
        ([999.9], range(20, 40)),
    ],
)
def test_more_codes_for_missing(study, codes, others):
    study.clinical["x"] = np.r_[codes, np.resize(others, 40 - len(codes))]
    study.refuses("code for missing", adjust="x")
    assert study.prepare(adjust="x", missing=list(map(str, codes))).data.n == 40 - len(codes)


@pytest.mark.parametrize(
    "values",
    [
        [-1, 0, 1, 2],
        [99, *range(50, 89)],
        [9, *[0, 1, 2, 3] * 10],
        range(10),
        [98, 99, 99, 100],
        range(-1, 6),
    ],
)
def test_values_that_only_resemble_codes(study, values):
    study.clinical["x"] = np.resize(values, 40)
    assert study.prepare(adjust="x").data.adjust[:, 0].tolist() == study.clinical["x"].tolist()


@pytest.mark.parametrize("marker", ["#NULL!", "n.a.", "\u2014", "\\N", "[Redacted]"])
def test_more_markers_are_missing(study, marker):
    study.clinical["stage"] = [marker] * 6 + ["I", "II"] * 17
    assert study.prepare(adjust="stage").data.n == 34


@pytest.mark.parametrize(
    ("kind", "code"),
    [("log", -9), ("log", 99), ("codes", -9), ("codes", 9), ("proportions", -1), ("counts", -1)],
)
def test_more_codes_in_a_matrix(study, kind, code):
    if kind == "counts":
        as_counts(study)
    study.values = {"codes": study.values.round() % 3, "proportions": study.values / 16}.get(
        kind, study.values
    )
    study.values = study.values.mask(np.eye(60, 40, dtype=bool))
    expected = study.prepare().data.X
    study.values = study.values.fillna(code)
    cohort = study.prepare()
    assert cohort.preparation["scale"] == kind and (expected == cohort.data.X).all()


@pytest.mark.parametrize("values", [[-1, 0.2, 0.7], [99, 10, 3], [9, 1, 2], [-9, -2, 0.5]])
def test_the_few_values_of_one_new_patient_are_not_codes(values):
    assert not blank_missing_codes(np.array([values], float))


def test_a_loss_of_one_copy_is_not_a_code(study):
    study.values = study.values.round() % 4 - 1
    study.is_right()


def test_estimated_counts_that_are_mostly_fractions(study):
    as_counts(study)
    study.values.iloc[:36] += study.rng.random((36, 40)).round(2)
    assert study.prepare().preparation["scale"] == "counts"


@pytest.mark.parametrize("name", ["width", "effective_length", "start_position", "Gene end (bp)", "seqnames"])
def test_coordinates_are_not_a_sample(study, name):
    study.values[["start", name]] = study.rng.integers(100, 9000, (60, 2))
    study.is_right()
    assert not study.reasons


def test_probe_ids_that_r_rewrote_match():
    assert match_genes(Genes.named(["X1007_s_at"]), Genes.named(["117_at", "1007_s_at"])) == [[1]]


@pytest.mark.parametrize(
    "block",
    [
        "#Id,Time,Status|#About,About,About|#1,1,1",
        "#Id,Time,Status|About,About,About|STRING,NUMBER,STRING|1,1,1",
        "Id,Time,Status|About,About,About|STRING,NUMBER,STRING|1,1,1",
        "#Id,Time,Status||#STRING,NUMBER,STRING|1,1,1|",
    ],
)
def test_a_damaged_block_above_a_cbioportal_header(study, block):
    Path("edited.csv").write_text(block.replace("|", "\n") + "\n" + study.clinical.to_csv(index=False))
    study.is_right(clinical="edited.csv")


@pytest.mark.parametrize(
    ("name", "primary", "other"),
    [
        ("Tissue", "T", "N"),
        ("type", "tumor", "normal"),
        ("tissue:ch1", "liver cancer", "adjacent normal"),
        ("shortLetterCode", "TP", "NT"),
        ("definition", "Primary solid Tumor", "Solid Tissue Normal"),
        ("Sample Type", "Primary", "Blood"),
        ("sample_type", "Primary", "Met"),
    ],
)
def test_the_primary_tumour_is_kept_however_the_tissue_is_written(study, name, primary, other):
    study.clinical = study.clinical.assign(who=range(40), **{name: primary})
    study.clinical.loc[40] = "A0", study.days[0], "Dead", 0, other
    study.values["A0"] = study.rng.normal(8, 1, 60)
    study.is_right(patient="who")


@pytest.mark.parametrize("kinds", [("Normal", "LumA"), ("normal", "elevated"), ("T", "N")])
def test_other_things_are_normal_too(study, kinds):
    study.clinical["finding"] = kinds * 20
    study.is_right()


def test_a_covariate_does_not_name_the_tissue(study):
    study.clinical["margin"] = ["tumor", "normal"] * 20
    study.is_right(adjust="margin")


@pytest.mark.parametrize("dash", [" ", "\u2011"])
def test_barcodes_with_other_dashes(study, dash):
    patients = [f"TCGA-ZZ-{9000 + number}" for number in range(40)]
    study.rename([f"{name}-01" for name in patients], [name.replace("-", dash) for name in patients])
    study.is_right()


def test_one_9999_among_days(study):
    study.clinical["days"] = [9999, *4 * study.days[1:]]
    study.refuses("code for missing")


def test_a_code_among_labels(study):
    study.clinical["sex"] = ["M", "F", "F", "-9"] * 10
    study.refuses("code for missing", adjust="sex")


def test_an_unknown_unit_does_not_make_categories(study):
    study.clinical["age"] = [f"{50 + row % 9} Jahre" for row in range(40)]
    study.refuses("not a number", adjust="age")
    study.clinical["age"] = study.clinical["age"].str.replace(" Jahre", "-year-old")
    assert study.prepare(adjust="age").data.adjusters == ("age",)


def test_the_living_are_not_lost_to_a_blank_entry(study):
    study.clinical["biopsy"] = np.where(study.dead, 3, None)
    study.refuses("'biopsy' is missing for 16 of the 16 censored", entry="biopsy")


def test_the_second_header_of_firehose(study):
    header, body = study.values.to_csv(sep="\t", index_label="Hybridization REF").split("\n", 1)
    Path("hose.txt").write_text(f"{header}\ngene_id" + 40 * "\tnormalized_count" + f"\n{body}")
    study.is_right(expression="hose.txt")


def test_a_sheet_named_for_the_other_workbook(study):
    with pd.ExcelWriter("values.xlsx") as book:
        study.values.to_excel(book)
        pd.DataFrame().to_excel(book, sheet_name="Sheet2")
    with pd.ExcelWriter("people.xlsx") as book:
        study.clinical.assign(vital="Dead").to_excel(book, sheet_name="draft")
        study.clinical.to_excel(book, sheet_name="final")
    keys = {"expression": "values.xlsx", "clinical": "people.xlsx"}
    study.is_right(**keys, sheet="final")
    study.refuses("people.xlsx has no sheet 'fnal'", **keys, sheet="fnal")


def test_one_table_with_repeated_rows_or_only_a_site_for_an_id(study):
    table = pd.concat([study.clinical, study.values.T.reset_index(drop=True)], axis=1)
    keys = {"expression": "all.csv", "clinical": None, "features": {"first": "G0"}}
    pd.concat([table, table[:3]]).to_csv("all.csv", index=False)
    study.is_right(**keys)
    pd.concat([table, table[:3].assign(G7=1.0)]).to_csv("all.csv", index=False)
    study.refuses("more than one sample with the id 'S0'", **keys)
    table.assign(sample=np.arange(40) % 8).rename(columns={"sample": "site_id"}).to_csv(
        "all.csv", index=False
    )
    study.is_right(**keys)
