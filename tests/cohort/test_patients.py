"""Every patient gets his own outcome, once."""

import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.store import load_cohort, save_cohort

PATIENTS = [f"TCGA-ZZ-{9000 + number}" for number in range(40)]


@pytest.mark.parametrize(
    ("measured", "described"),
    [
        ("{}-01", "{}"),
        ("{}-01A-11R-A123-07", "{}-01"),
        ("{}-01A-11R-A123-07", "{}-01A-21D-A999-01"),
        ("{}", "{}-01A"),
        ("{}.01A", "{}"),
    ],
)
def test_barcodes_of_any_length_join(study, measured, described):
    names = [measured.format(name) for name in PATIENTS]
    names = [name.replace("-", ".") for name in names] if "." in measured else names
    study.rename(names, [described.format(name).lower() for name in PATIENTS])
    study.clinical = study.clinical[::-1]
    study.is_right()


@pytest.mark.parametrize(
    ("measured", "described"), [("X{}", "{}"), ("{}", "{}.0"), ("P.{}.a", "P-{} a"), ("X{}.T", "{}/T")]
)
def test_ids_that_r_rewrote_join(study, measured, described):
    study.rename(*([form.format(100 + number) for number in range(40)] for form in (measured, described)))
    study.is_right()


def test_ids_that_do_not_match_show_the_nearest_pair(study):
    study.clinical["sample"] = [f"pat_S{number}" for number in range(40)][::-1]
    study.refuses(r"nearest pair is 'pat_S(\d)', under 'sample' in clinical.tsv, and 'S\1'")


def test_normal_tissue_is_left_out_and_the_primary_tumour_kept(study):
    study.rename([f"{name}-01B" for name in PATIENTS], PATIENTS)
    more = [f"{PATIENTS[0]}-11A", f"{PATIENTS[1]}-06A", f"{PATIENTS[2]}-01C", f"{PATIENTS[3]}-02A"]
    study.values[more] = study.rng.normal(8, 1, (60, 4))
    study.is_right()
    assert study.reasons == dict(
        zip(more, ["normal tissue"] + 3 * ["another sample of the patient was kept"], strict=True)
    )
    assert study.samples["patient"].tolist()[-4:] == PATIENTS[:4]


def test_normal_tissue_stays_where_it_is_the_outcome(study):
    study.rename([f"{name}-{'11' if number < 10 else '01'}" for number, name in enumerate(PATIENTS)])
    study.clinical["tumour"] = [0] * 10 + [1] * 30
    assert study.prepare(time=None, status=None, family="binomial", outcome="tumour").data.n == 40


def with_repeats(study, count, noise):
    twins = study.values.iloc[:, :count].add_suffix("b")
    study.values = pd.concat([study.values, twins + study.rng.normal(0, noise, twins.shape)], axis=1)
    rows = study.clinical[:count].assign(sample=twins.columns)
    study.clinical = pd.concat([study.clinical, rows], ignore_index=True)


@pytest.mark.parametrize(("count", "noise"), [(1, 0.1), (12, 1.0), (40, 1.0)])
def test_undeclared_repeats_stop_the_run_until_the_patient_is_named(study, count, noise):
    with_repeats(study, count, noise)
    study.clinical["who"] = study.clinical["sample"].str.rstrip("b")
    study.refuses("seem to come from one patient.*Under patient")
    study.is_right(patient="who")
    assert study.prepare(patient="sample").data.n == 40 + count


def test_a_column_of_patients_is_noticed_even_if_profiles_are_not_alike(study):
    with_repeats(study, 5, 30)
    study.clinical["Subject ID"] = study.clinical["sample"].str.rstrip("b").str.replace("S", "p")
    study.refuses("Set patient: Subject ID", scale="none")
    study.clinical.loc[40, "vital"] = "Alive"
    study.refuses("one patient, 'p0', but have different outcomes", scale="none", patient="Subject ID")


@pytest.mark.parametrize("heading", ["", "Unnamed: 0", "X", "...1", "index"])
def test_row_numbers_are_not_ids(study, heading):
    study.rename([str(number) for number in range(1, 41)])
    rows = study.clinical.drop(index=6).sample(frac=1, random_state=1)
    rows = pd.concat([rows, pd.DataFrame({"sample": ["41", "42"], "days": 1, "vital": "Dead"})])
    study.clinical = rows.assign(**{heading: range(1, 42)})[[heading, *rows]]
    assert study.prepare().data.y.tolist() == np.delete(study.days, 6).tolist()
    assert "the column 'sample' identifies 39" in study.notes
    study.clinical["sample"] = "P" + study.clinical["sample"]
    study.refuses("only its row numbers match")


def test_rows_that_agree_in_the_used_columns_count_once(study):
    study.clinical = pd.concat([study.clinical.assign(drug="a"), study.clinical.assign(drug="b", days="'--")])
    assert set(study.is_right().clinical["drug"]) == {None}
    study.refuses("more than one row for the id 'S0', and they differ in 'drug'", adjust="drug")
    study.clinical["days"] = [*study.days, *study.days + 1]
    study.refuses("differ in 'days'")
    study.is_right(subset={"drug": "a"})


def test_tables_join_by_sample_or_through_the_patient(study):
    people = study.clinical.drop(columns="sample").assign(case_id=[f"p{number}" for number in range(40)])
    people[::-1].rename(columns={"case_id": "submitter_id"}).to_csv("people.csv", index=False)
    study.clinical.assign(age=50 + study.days % 7)[["age", "sample"]][::-1].to_csv("ages.csv", index=False)
    study.clinical = study.clinical[["sample"]].assign(case_id=people["case_id"])
    cohort = study.is_right(clinical=["people.csv", "ages.csv", "clinical.tsv"], adjust="age")
    assert cohort.data.adjust[:, 0].tolist() == (50 + study.days % 7).tolist()


@pytest.mark.parametrize("marker", ["[Unknown]", "[Discrepancy]", "'--", "[Not Evaluated]", "Not Reported"])
def test_tcga_and_gdc_markers_are_missing(study, marker):
    study.clinical["stage"] = [marker] + ["I", "II", "III"] * 13
    assert study.prepare(adjust="stage").data.n == 39 and study.reasons == {"S0": "stage is missing"}


def test_time_from_the_first_column_with_a_value(study):
    study.clinical["days_to_death"] = np.where(study.dead, study.days, None)
    study.clinical["days_to_last_follow_up"] = np.where(study.dead, 5, study.days)
    study.refuses("missing for 16 of the 16 censored", time="days_to_death")
    assert study.is_right(time=["days_to_death", "days_to_last_follow_up"]).time_unit == "days"
    study.refuses("List 'days_to_death' first", time=["days_to_last_follow_up", "days_to_death"])
    study.clinical["months_seen"] = 3
    study.refuses("in days and months", time=["days_to_death", "months_seen"])


@pytest.mark.parametrize(
    "form", ["%Y%m%d", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y", "%m/%d/%y", "%d %b %Y", "serial"]
)
def test_dates_are_not_durations_and_two_of_them_are(study, form):
    start = pd.Timestamp("2010-01-25") + pd.to_timedelta(11 * np.arange(40), "D")
    for name, dates in (("from", start), ("to", start + pd.to_timedelta(study.days, "D"))):
        study.clinical[name] = (
            (dates - pd.Timestamp("1899-12-30")).days if form == "serial" else dates.strftime(form)
        )
    study.refuses("holds dates.*start:", time="to")
    assert study.is_right(time={"start": "from", "end": "to"}).time_unit == "days"


def test_day_and_month_are_not_guessed(study):
    study.clinical = study.clinical.assign(start="01/02/2010", end="03/04/2012")
    study.refuses("either the day or the month", time={"start": "start", "end": "end"})


def test_entry_and_competing_events(study):
    study.clinical["biopsy"] = [20, *range(39)]
    study.clinical.loc[[1, 2], "vital"] = "Other"
    status = {"column": "vital", "event": "Dead", "censored": "Alive", "competing": "Other"}
    cohort = study.prepare(entry="biopsy", status=status)
    assert study.reasons == {"S0": "entry is not before the end of follow-up"}
    assert cohort.data.outcome.entry.tolist() == list(range(39))
    assert (
        np.flatnonzero(cohort.data.outcome.competing).tolist() == [0, 1] and not cohort.data.event[:2].any()
    )
    assert study.samples.loc[1, ["entry", "competing"]].tolist() == [0, 1]


@pytest.mark.parametrize(
    "write",
    ["{:,}".format, lambda day: f"{day:,}".replace(",", "."), lambda day: f"{day:_}".replace("_", " ")],
)
def test_thousands_separators_never_shrink_a_time(study, write):
    study.clinical["days"] = list(map(write, study.days))
    study.refuses("thousands")


@pytest.mark.parametrize("form", ["{} years", "{}y", "{} yrs.", "{}.0 kg"])
def test_a_unit_does_not_make_categories(study, form):
    ages = 40 + study.days % 31
    study.clinical["age"] = list(map(form.format, ages))
    assert study.prepare(adjust="age").data.adjust[:, 0].tolist() == ages.tolist()
    study.clinical.loc[3, "age"] = "9 months"
    study.refuses("mixes units", adjust="age")
    study.clinical["age"] = list(map("aged {}".format, ages))
    study.refuses("not a number", adjust="age")


def test_labels_are_text(study):
    study.clinical["batch"] = ["1.1", "1.10", "1.2", "1.1"] * 10
    assert np.bincount(study.prepare(strata="batch").data.strata).tolist() == [20, 10, 10]
    study.refuses("'1.1', '1.10', which are one number", adjust="batch")
    assert study.prepare(subset={"batch": "1.10"}).data.n == 10
    study.refuses("in quotes", subset={"batch": 1.10})


@pytest.mark.parametrize("code", [-999, -99, -9999, -888, 999])
def test_codes_for_missing_are_never_values(study, code):
    study.values.iloc[0, :3] = code
    study.clinical["age"] = [code, *range(40, 79)]
    study.refuses(rf"set missing: \[{code}\]", adjust="age")
    if code < 0:
        study.refuses("code for missing", strata="age")
    cohort = study.prepare(adjust="age", missing=[code])
    assert cohort.data.n == 39 and cohort.data.X[0, 0] == study.values.iloc[0, 3:].median()


def test_a_rare_level_is_merged_here_and_for_new_patients(study):
    study.clinical["stage"] = ["X"] + ["I"] * 15 + ["II"] * 24
    study.clinical["male"] = [1] + [0] * 39
    save_cohort("cohort.npz", study.prepare(adjust=["stage", "male"]))
    data = load_cohort("cohort.npz").data
    assert data.adjusters == ("stage: II",) and data.adjust[:2, 0].tolist() == [1, 0]
    assert data.covariates[0].encode(["x", "I"]).tolist() == [[1], [0]]
    assert "merged with the commonest, II" in study.notes and "male is not in the model" in study.notes


def test_times_and_ages_are_not_ids(study):
    study.rename([str(number) for number in range(20, 60)], [f"P{number}" for number in range(20, 60)])
    study.clinical["age"] = 30 + study.days % 29
    study.refuses("no sample id is in both")


def test_the_living_are_not_lost_to_a_zero_or_a_blank(study):
    study.clinical = study.clinical.assign(
        zero=study.days * study.dead, died=np.where(study.dead, "Dead", "")
    )
    study.refuses("0 for nearly all censored", time="zero")
    study.refuses("no sample is censored", status={"column": "died", "event": "Dead", "censored": "Alive"})
