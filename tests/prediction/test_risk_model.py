from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import lars_path_gram
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sksurv.metrics import concordance_index_censored

from survsieve.data import make_dataset, survival_array
from survsieve.errors import InputError
from survsieve.models.refit import Refitter
from survsieve.prediction.clinical import fit_clinical
from survsieve.prediction.estimator import RiskModel
from survsieve.prediction.fit import About, Trainer
from survsieve.prediction.panel import least_angle
from survsieve.prediction.patients import score_patients
from survsieve.prediction.ridge import GeneRidge
from survsieve.selection.estimator import Selector
from survsieve.validation.calibration import calibration_slope

FAMILIES = ["cox", "gaussian", "binomial"]


def study(family="cox", n=200, p=60, effect=1.0, seed=0):
    """Ten genes share a factor that acts on the outcome, as do age and site. Age and site also shift genes."""
    generator = np.random.default_rng(seed)
    factor, age, site = generator.normal(size=n), generator.normal(60, 10, n), np.arange(n) % 2
    X = generator.normal(size=(n, p)) + np.outer(factor + site + age / 20, np.arange(p) < 10)
    predictor = effect * factor + (age - 60) / 15 + site
    if family == "cox":
        death, censoring = generator.exponential(np.exp(-predictor)), generator.exponential(2, n)
        y = survival_array(death <= censoring, np.minimum(death, censoring))
    else:
        y = predictor + generator.logistic(size=n)
        y = y > 0 if family == "binomial" else y
    return pd.DataFrame(X).add_prefix("g"), y, {"adjust": pd.Series(age, name="age"), "strata": site}


@pytest.mark.parametrize("p", [12, 90])
def test_leaving_samples_out_equals_a_literal_refit(p):
    X, y, others = study("gaussian", 45, p)
    strata = np.minimum(np.arange(45) // 3, 6)
    data = make_dataset(X, y, "gaussian", others["adjust"], strata)
    ridge, held = (
        GeneRidge(data, y),
        np.array([np.arange(45) < 5, np.arange(45) % 4 == 0, np.zeros(45, bool)]),
    )
    columns = np.column_stack([data.X / ridge.spread, data.adjust, np.eye(7)[strata]])
    prior = np.sqrt(ridge.penalty) * np.eye(p, p + 8)
    for found, kept in zip(ridge.without(held), ~held, strict=True):
        expected = np.linalg.lstsq(np.vstack([columns[kept], prior]), np.append(y[kept], np.zeros(p)))[0]
        assert found == pytest.approx(expected[:p], abs=1e-8)


def test_least_angle_regression_matches_scikit_learn():
    X, y, _ = study("gaussian", p=30)
    gram, products = (X.T @ X).to_numpy() + 200 * np.eye(30), y @ X.to_numpy()
    expected = lars_path_gram(products, gram, n_samples=1, method="lar", max_iter=8)[2][:, -1]
    assert least_angle(gram, products, 8) == pytest.approx(expected)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_clinical_model_is_the_unpenalized_fit(family):
    X, y, others = study(family)
    data = make_dataset(X, y, family, np.column_stack([others["adjust"], X["g0"] > 3]), others["strata"])
    found, expected = fit_clinical(data), Refitter(data).fit(np.empty(0, int))
    assert found.coef == pytest.approx(expected.coef, rel=1e-5) and not found.shrunk
    assert found.error == pytest.approx(expected.standard_error, rel=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("size", [None, 8])
def test_new_patients_are_ranked_and_calibrated(family, size, tmp_path):
    (X, y, others), (new_X, new_y, new) = study(family, 400), study(family, 2000, seed=1)
    model, clinical = (RiskModel(genes).fit(X, y, **others) for genes in (size, 0))
    assert model.score(new_X, new_y, **new) > clinical.score(new_X, new_y, **new) + 0.05
    data, score = make_dataset(new_X, new_y, family, strata=new["strata"]), model.predict(new_X, **new)
    assert 0.75 < calibration_slope(data, score)[0] < 1.33
    assert np.count_nonzero(model.coef_) == (size or 60)
    for site in (0, 1):
        rows = new["strata"] == site
        if family == "cox":
            expected = model.predict_risk(new_X, 0.5, **new)[:, 0]
        else:
            expected = model.predict_proba(new_X, **new)[:, 1] if family == "binomial" else score
        margin = 0.3 if family == "gaussian" else 0.08
        assert expected[rows].mean() == pytest.approx(data.outcome.take(rows).observed(0.5)[0], abs=margin)
    model.save(tmp_path / "model.json")
    loaded = RiskModel.load(tmp_path / "model.json")
    assert (loaded.predict(new_X.iloc[:, ::-1], **new) == score).all()
    assert (loaded.predict(new_X.to_numpy(), new["adjust"].to_numpy(), new["strata"]) == score).all()
    assert loaded.predict(new_X[:1], new["adjust"][:1], new["strata"][:1]) == score[0]


def test_useless_genes_do_not_dilute_the_clinical_model():
    losses = []
    for seed in range(5):
        (X, y, others), (new_X, new_y, new) = (study(p=300, effect=0, seed=seed + 9 * own) for own in (0, 1))
        full, clinical = (
            RiskModel(size).fit(X, y, **others).score(new_X, new_y, **new) for size in (None, 0)
        )
        losses.append(clinical - full)
    assert np.mean(losses) < 0.01


def test_units_and_the_order_of_samples_change_nothing():
    X, y, others = study()
    order, units = np.random.default_rng(0).permutation(200), np.geomspace(1e-3, 1e3, 60)
    first = RiskModel(5).fit(X, y, others["adjust"])
    second = RiskModel(5).fit((X * units + 9).iloc[order], y[order], 365 * others["adjust"].iloc[order])
    expected = first.predict_risk(X, 0.5, others["adjust"])
    assert second.predict_risk(X * units + 9, 0.5, 365 * others["adjust"]) == pytest.approx(
        expected, rel=1e-5
    )


def test_it_works_as_scikit_survivals_estimators_do():
    X, y, _ = study()
    model = RiskModel().fit(X, y)
    expected = concordance_index_censored(y["event"], y["time"], model.predict(X))[0]
    assert model.score(X, y) == pytest.approx(expected) and cross_val_score(RiskModel(5), X, y).mean() > 0.6
    curves = model.predict_survival_function(X[:3])
    assert [curve(0.5) for curve in curves] == pytest.approx(1 - model.predict_risk(X[:3], 0.5)[:, 0])
    assert (np.diff(model.predict_survival_function(X, return_array=True)) <= 0).all()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("n", "p"), [(6, 1), (8, 40), (40, 3)])
@pytest.mark.parametrize("constant", [False, True])
def test_tiny_and_constant_data_give_a_model(family, n, p, constant):
    X, y, _ = study(family, n, p)
    y = np.arange(n) % 2 if family == "binomial" else y
    X = X * 0 + 0.1 if constant else X.assign(again=X["g0"], flat=1.0)
    for size in (None, 1, 20):
        model = RiskModel(size).fit(X, y)
        assert np.isfinite(model.predict(X)).all() and model.coef_.any() != constant


@pytest.mark.filterwarnings("ignore:No features were selected")
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_it_follows_a_selector_that_finds_nothing(output):
    X, y, _ = study()
    X = X.iloc[:, 10:]
    model = make_pipeline(Selector("ebic"), RiskModel()).set_output(transform=output).fit(X, y)
    assert not len(model[0].selection_.selected) and model.score(X, y) == 0.5
    assert model[1].predict_risk(model[0].transform(X), 0.5) == pytest.approx(
        1 - np.mean(y["time"] > 0.5), abs=0.15
    )


def test_a_missing_clinical_value_counts_as_the_average_only_if_training_had_such():
    X, y, others = study()
    data = make_dataset(X, y, adjust=others["adjust"])
    data = replace(data, adjust=np.where(np.arange(200)[:, None] < 9, np.nan, data.adjust))
    found = score_patients(Trainer(data, About(), 1).model(3), X[:2], pd.DataFrame({"age": [None, 600]}))
    assert found["score"][0] == found["gene_score"][0]
    assert found["note"].tolist() == [
        "age is missing and taken as average",
        "age is outside the training range",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model, X, y, age: RiskModel(2.5).fit(X, y), "max_genes"),
        (lambda model, X, y, age: model.predict(X), "needs the clinical column age"),
        (lambda model, X, y, age: model.predict(X, age[::-1]), "reindex adjust"),
        (lambda model, X, y, age: model.predict(X, age[:5]), "a row for each"),
        (lambda model, X, y, age: model.predict(X.add_prefix("x"), age), "not among the columns"),
        (lambda model, X, y, age: model.predict(X.to_numpy()[:, :5], age), "expecting 60 features"),
        (lambda model, X, y, age: model.predict_proba(X, age), "binary outcome"),
    ],
)
def test_misuse_is_refused(call, message):
    X, y, others = study()
    with pytest.raises(InputError, match=message):
        call(RiskModel(5).fit(X, y, others["adjust"]), X, y, others["adjust"])


@pytest.mark.parametrize("fitted", [int, float, bool])
@pytest.mark.parametrize("scored", [int, float, bool])
def test_the_case_is_kept_however_y_spells_it(fitted, scored):
    X = np.random.default_rng(0).normal(size=(60, 3))
    model = RiskModel(case=0).fit(X, (X[:, 0] > 0).astype(fitted))
    assert model.coef_[0] < 0 and model.score(X, (X[:, 0] > 0).astype(scored)) > 0.9


def test_one_number_is_no_adjuster():
    X = np.random.default_rng(0).normal(size=(60, 3))
    with pytest.raises(InputError, match="a row for each of the 1 samples"):
        RiskModel().fit(X, X[:, 0], adjust=X[:, 1]).predict(X[:1], adjust=60)
