from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shortcuts import run_methods
from survsieve.config.evidence import Holdout, Rerun
from survsieve.data.outcomes.families import FAMILIES
from survsieve.errors import Failure, InputError
from survsieve.report.section import Section
from survsieve.report.sections.validation import Scheme, add_validation
from survsieve.selection.registry import parse_method
from survsieve.validation.assess import Assessor, assess
from survsieve.validation.clinical import clinical_covariate, encode, held_out
from survsieve.validation.evidence import lists_of
from survsieve.validation.matching import match_features
from survsieve.validation.reruns import fit_reruns, noise_data
from survsieve.validation.splits import NoScore, external_splits, internal_splits, splits_of

NESTED = Rerun(kind="nested", count=4)
SITE_B = Rerun(kind="holdout", holdout=Holdout(column="Site", value="b"))
TRUE = np.array([0, 1])


def validate(cohort, methods, rerun=NESTED, clinical=(), seed=1):
    methods = [parse_method(method) for method in methods]
    fits = {m.fit.id: m.fit for m in methods}
    fits = dict(
        zip(fits, fit_reruns(cohort, rerun, list(fits.values()), seed, range(rerun.count)), strict=True)
    )
    lists = [(method.name, lists_of(fits[method.fit.id], method)) for method in methods]
    return assess(internal_splits(cohort, rerun, seed, clinical), lists, None, seed, rerun.kind)


def scored(splits, genes=TRUE):
    return assess(splits, [("m", [genes] * len(splits.folds))], None, 1, "").tables["scores"].iloc[0]


def test_nested_c_is_a_half_on_permuted_outcomes_and_leakage_would_show(make_cohort):
    cohort, nested, leaked = make_cohort(n=80, p=150), [], []
    eager = {"name": "eager", "method": "ebic", "gamma": 0, "refit": True, "lambda_min_ratio": 0.5}
    for draw in range(12):
        noise = replace(cohort, data=noise_data(cohort.data, 1, draw))
        nested.append(validate(noise, ["cv", eager], seed=draw).tables["scores"])
        once = run_methods(noise.data, [parse_method(eager)], draw)["eager"].selected
        leaked.append(scored(internal_splits(noise, NESTED, draw, ()), once)["harrell_c"])
    table = pd.concat(nested).groupby("method")
    assert (table["genes"].mean() > 0.5).all()
    assert ((table["harrell_c"].mean() - 0.5).abs() < 3 * table["harrell_c"].sem()).all()
    assert np.mean(leaked) > 0.6


@pytest.mark.parametrize("family", ["cox", "gaussian", "binomial"])
def test_real_genes_gain_over_the_clinical_model(make_cohort, family, tmp_path):
    result = validate(make_cohort(n=240, family=family, effect=1.3), ["cv_1se"], clinical=["age"])
    row, tables = result.tables["scores"].iloc[0], result.tables
    assert row["status"] == "ok" and row["gain_low"] > 0
    assert row[f"{FAMILIES[family].labels.headline}_low"] > (0 if family == "gaussian" else 0.5)
    error = "rmse" if family == "gaussian" else "brier"
    assert row[error] < row[f"{error}_without_genes"]
    assert tables["predictions"]["sample"].is_unique and tables["calibration"]["samples"].sum() == 240
    if family != "cox":  # the workflow's test draws the survival figures
        section = Section(tmp_path, "")
        scheme = Scheme("nested", NESTED, tables["scores"], tables["calibration"], tables["curves"], [])
        add_validation(section, scheme, [parse_method("cv_1se")], FAMILIES[family].labels, ["age"])
        section.save()
        assert ": a clear gain." in (tmp_path / "section.json").read_text()


def test_a_batch_earns_no_concordance(make_cohort):
    cohort = make_cohort(n=600, effect=0)
    pooled = replace(cohort, data=replace(cohort.data, strata=0 * cohort.data.strata))
    within, across = (scored(internal_splits(c, NESTED, 1, ()), np.arange(3, 6)) for c in (cohort, pooled))
    assert within["harrell_c_low"] < 0.5 < across["harrell_c_low"]


def test_held_out_outcomes_do_not_reach_the_predictions(make_cohort):
    cohort = make_cohort()
    y = cohort.data.y.copy()
    y[1::2] = y[1::2][::-1]
    other = replace(cohort, data=replace(cohort.data, outcome=replace(cohort.data.outcome, y=y)))
    first, second = (validate(c, ["cv"], SITE_B).tables["predictions"] for c in (cohort, other))
    assert len(first) == 80 and first["score"].std() > 0
    pd.testing.assert_frame_equal(
        first[["score", "predicted", "group"]], second[["score", "predicted", "group"]]
    )


def test_empty_lists_and_failed_folds_are_results(make_cohort):
    splits = internal_splits(make_cohort(), NESTED, 1, ())
    lists = [("failed", [TRUE, TRUE, Failure("too few events"), TRUE]), ("empty", [TRUE[:0]] * 4)]
    failed, empty = assess(splits, lists, None, 1, "nested").tables["scores"].to_dict("records")
    assert "too few events" in failed["status"] and np.isnan(failed["harrell_c"])
    assert (empty["status"], empty["harrell_c"], empty["gain"]) == ("ok", 0.5, 0)


def test_the_gain_is_paired_on_complete_samples(make_cohort):
    cohort = make_cohort()
    cohort.clinical["age"][:30] = [None] * 30
    row = scored(internal_splits(cohort, NESTED, 1, ["AGE"]))
    assert (row["samples"], row["clinical_samples"]) == (160, 130)
    assert row["gain"] == pytest.approx(row["combined"] - row["clinical"]) and row["clinical"] > 0.55


@pytest.mark.parametrize("family", ["cox", "gaussian", "binomial"])
def test_clinical_columns_that_the_model_already_has_change_nothing(make_cohort, family):
    cohort = make_cohort(family=family, adjusted=True)
    plain, repeated = (scored(internal_splits(cohort, NESTED, 1, names)) for names in ([], ["Age", "site"]))
    assert repeated[["clinical", "gain"]].tolist() == pytest.approx(plain[["clinical", "gain"]].tolist())


def test_an_external_platform_may_differ_in_scale_order_and_ids(make_cohort):
    own, other = make_cohort(adjusted=True), make_cohort(seed=1)
    values = (other.data.X * np.linspace(2, 40, 30) + 100)[:, ::-1]
    renamed = replace(other.data, X=values, features=np.arange(30).astype(str))
    platform = replace(other, data=renamed, symbols=np.char.upper(other.data.features[::-1]))
    same, moved = (scored(external_splits(own, cohort, ())) for cohort in (other, platform))
    numbers = ["harrell_c", "uno_c", "brier", "calibration_slope", "gain"]
    assert moved[numbers].tolist() == pytest.approx(same[numbers].tolist()) and same["harrell_c"] > 0.75
    lacking = replace(other, data=other.data.keep(np.arange(1, 30)), symbols=other.symbols[1:])
    assert scored(external_splits(own, lacking, ()))[["genes", "genes_not_measured"]].tolist() == [1, 1]
    with pytest.raises(InputError, match="shares no feature"):
        splits_of(own, replace(other, data=renamed), NESTED, 1, ())


def test_an_id_does_not_match_against_its_symbol(make_cohort):
    cohort = make_cohort(p=6)
    own = replace(cohort, symbols=np.array(["A", "B", "C", "", "E", "F"]))
    other = replace(cohort, symbols=np.array(["B", "X", "C", "D", "B", ""]))
    values, found = match_features(own, other)
    assert found.tolist() == [False, True, True, True, False, True]
    assert values[:, 1] == pytest.approx(cohort.data.X[:, [0, 4]].mean(axis=1))


def test_shared_patients_are_left_out(make_cohort):
    own = make_cohort(n=200, p=300)
    first, second = (
        replace(
            own, data=own.data.take(rows), samples=own.samples[rows], clinical={"site": ["A"] * len(rows)}
        )
        for rows in (np.arange(140), np.arange(100, 200))
    )
    splits = external_splits(first, second, ())
    assert splits.samples[splits.folds[0][1]].tolist() == own.samples[140:].tolist()
    with pytest.raises(NoScore, match="140 of the 140 external samples are from patients of the training"):
        splits_of(first, first, NESTED, 1, ())
    assert not external_splits(first, first, ()).measured.any()


def test_times_are_converted_if_their_units_are_known_and_else_draw_a_warning(make_cohort):
    own, other = make_cohort(), make_cohort(seed=1)
    days = replace(
        other, data=replace(other.data, outcome=replace(other.data.outcome, y=365.25 * other.data.y))
    )
    assert "units differ" in external_splits(own, days, ()).notes[-1]
    converted = external_splits(replace(own, time_unit="years"), replace(days, time_unit="days"), ())
    assert converted.data.y[160:] == pytest.approx(other.data.y)


def test_a_list_that_is_mostly_not_found_has_no_score(make_cohort):
    other = make_cohort(seed=1)
    lacking = replace(other, data=other.data.keep(np.arange(2, 30)), symbols=other.symbols[2:])
    row = scored(external_splits(make_cohort(), lacking, ()), np.arange(3))
    assert "only 1 of the list's 3 features are found" in row["status"] and "harrell_c" not in row


@pytest.mark.parametrize("family", ["cox", "binomial"])
@pytest.mark.parametrize("rare", ["a", "z"])  # the reference level, or another
def test_a_level_that_is_rare_within_a_fold_does_no_harm(make_cohort, family, rare):
    cohort = make_cohort(family=family)
    cohort.clinical["stage"] = ["m", "m", "n", "n"] * 40
    plain = scored(internal_splits(cohort, NESTED, 1, ["stage"]))
    for row in np.flatnonzero(~cohort.data.event)[:3]:
        cohort.clinical["stage"][row] = rare
    assessor = Assessor(internal_splits(cohort, NESTED, 1, ["stage"]), None, 1)
    made = assessor.predictions([TRUE] * 4, "clinical")
    assert made["score"].abs().max() < 8 and assessor.clinical["score"].abs().max() < 3
    assert assessor.headline(made).value == pytest.approx(plain["combined"], abs=0.02)


def test_the_adjusters_curves_stand_beside_those_of_a_list(make_cohort, tmp_path):
    splits = internal_splits(make_cohort(adjusted=True), NESTED, 1, ())
    tables = assess(splits, [("crt", [TRUE[:0]] * 3 + [TRUE]), ("cv", [TRUE] * 4)], None, 1, "").tables
    assert tables["curves"]["method"].unique().tolist() == ["adjusters alone", "crt", "cv"]
    section, scheme = (
        Section(tmp_path, ""),
        Scheme("n", NESTED, *map(tables.get, ("scores", "calibration", "curves")), []),
    )
    add_validation(section, scheme, list(map(parse_method, ("crt", "cv"))), FAMILIES["cox"].labels, [])
    section.save()
    text = (tmp_path / "section.json").read_text()
    assert "crt has no feature to predict with in 3 of 4" in text and "cv with the adjusters reaches" in text


def test_categories_keep_the_training_levels():
    own, other = {"stage": ["I", "II", "III", None]}, {"Stage": ["iii", "II ", "IV", None]}
    expected = [[0, 1, np.nan, np.nan], [1, 0, np.nan, np.nan]]
    np.testing.assert_array_equal(encode([clinical_covariate(own, "stage")], other, "").T, expected)
    train, test = held_out({"year": [1.0, 2.0, None]}, Holdout(column="year", value=2))
    assert (train.tolist(), test.tolist()) == ([True, False, False], [False, True, False])


@pytest.mark.parametrize(
    ("holdout", "clinical", "message"),
    [
        (("site", "C"), (), r"found: a \(80\), b"),
        (("site", ["A", "B"]), (), "every sample"),
        (("centre", "A"), (), "no clinical column 'centre'"),
        (("site", "A"), ["years"], "the outcome itself"),
        (("site", "A"), ["id"], "neither numbers nor"),
    ],
)
def test_unusable_columns_are_refused(make_cohort, holdout, clinical, message):
    cohort = make_cohort()
    cohort.clinical.update(years=cohort.data.y.tolist(), id=cohort.samples.tolist())
    rerun = Rerun(kind="holdout", holdout=Holdout(column=holdout[0], value=holdout[1]))
    with pytest.raises(InputError, match=message):
        internal_splits(cohort, rerun, 1, clinical)
