import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sksurv import metrics

from survsieve.data import make_dataset, survival_array
from survsieve.data.outcomes.estimates import concordance, explained
from survsieve.data.outcomes.survival import choose_horizon
from survsieve.errors import InputError
from survsieve.models.refit import Refitter
from survsieve.validation import stars
from survsieve.validation.prediction import coefficients, predict

R = json.loads((Path(__file__).parents[1] / "reference" / "validation.json").read_text())
Y = survival_array(np.array(R["event"]), np.array(R["time"]))
DATA = make_dataset(R["x"], Y, strata=R["stratum"])
POOLED = make_dataset(R["x"], Y)
SCORE = DATA.X @ R["coef"]


def test_stratified_concordance_and_its_errors_match_r():
    joint, first = (concordance(DATA.y, DATA.event, score, DATA.strata) for score in (SCORE, DATA.X[:, 0]))
    assert [joint.value, first.value] == pytest.approx(R["c"])
    assert [joint.error, first.error] == pytest.approx(R["c_se"])
    assert (joint - first).error == pytest.approx(R["gain_se"])


def test_concordance_matches_scikit_survival_with_tied_scores():
    tied = SCORE.round()
    expected = metrics.concordance_index_censored(POOLED.event, POOLED.y, tied)[0]
    assert concordance(POOLED.y, POOLED.event, tied, POOLED.strata).value == pytest.approx(expected)


def test_predicted_risks_p_values_and_curves_match_r():
    assert predict(DATA, DATA, 0.5, 1).expected == pytest.approx(R["risk_by_half"], rel=1e-6)
    assert stars.wald_tests(Refitter(DATA), np.arange(3))["naive_p"].tolist() == pytest.approx(
        R["p"], rel=1e-4
    )
    curve = DATA.outcome.curve().set_index("time")
    assert curve.loc[0.5].tolist() == pytest.approx(R["curve_at_half"])


def test_scores_at_a_horizon_match_scikit_survival_without_ties():
    y = survival_array(Y["event"], Y["time"] + np.linspace(0, 0.01, len(Y)))
    data = make_dataset(R["x"], y)
    risk = predict(data, data, 0.55, 1).expected
    found = data.outcome.scores_at(SCORE, risk, data.strata, data.strata, 0.55)
    assert found["uno_c"] == pytest.approx(metrics.concordance_index_ipcw(y, y, SCORE, 0.55)[0])
    assert found["auc"] == pytest.approx(metrics.cumulative_dynamic_auc(y, y, SCORE, 0.55)[1])
    assert data.outcome.prediction_error(risk, data.strata, 0.55) == pytest.approx(
        metrics.brier_score(y, y, 1 - risk, 0.55)[1][0]
    )


def test_the_horizon_lies_inside_both_follow_ups():
    short, long = np.minimum(np.arange(1.0, 101), 30), np.arange(1.0, 1001)
    assert 1 < choose_horizon(short, long, None) == choose_horizon(long, short, None) < 30
    with pytest.raises(InputError, match="below 30"):
        choose_horizon(short, long, 50)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_other_families_match_scikit_learn(make_cohort, family):
    data = make_cohort(family=family, adjusted=True).data.keep(np.arange(2))
    train, test = data.take(np.arange(100)), data.take(np.arange(100, 160))
    own, other = (np.column_stack([part.X, part.adjust, part.strata]) for part in (train, test))
    made = predict(train, test, np.nan, 1)
    if family == "gaussian":
        assert made.expected == pytest.approx(LinearRegression().fit(own, train.y).predict(other))
        assert explained(test.y, made.expected, test.y.mean()).value == pytest.approx(
            r2_score(test.y, made.expected)
        )
    else:
        peer = LogisticRegression(C=np.inf, tol=1e-10).fit(own, train.y)
        assert made.expected == pytest.approx(peer.predict_proba(other)[:, 1], abs=1e-5)
        assert test.outcome.headline(made.score, None, None, 0 * test.strata).value == pytest.approx(
            roc_auc_score(test.y, made.score)
        )


def test_long_or_separating_lists_take_the_ridge_penalty(make_cohort):
    long = make_cohort(n=60, p=90).data
    X = np.random.default_rng(0).normal(size=(80, 1))
    for data in (long, make_dataset(X, X[:, 0] > 0, "binomial")):
        coef, ridge = coefficients(data, 1)
        assert ridge and np.isfinite(coef).all() and coef[0] > 0


def test_the_largest_correlation_is_the_same_across_tiles(monkeypatch):
    X = np.random.default_rng(0).normal(size=(20, 50))
    monkeypatch.setattr(stars, "TILE", 16)
    expected = np.abs(np.corrcoef(X.T) - np.eye(50)).max(axis=1).mean()
    assert stars.mean_largest_correlation(np.column_stack([X, np.ones(20)])) == pytest.approx(
        expected, rel=1e-5
    )


def test_noise_earns_most_of_its_stars(make_cohort):
    cohort = make_cohort(n=120, p=500)
    genes, summary = stars.refit_tables(
        cohort, {"a": [0, 1, 7, 8], "b": [1], "none": [], "all": list(range(500))}, 1, range(10)
    )
    a, _, none, everything = summary.to_dict("records")
    assert a["noise_starred"] > 2 and a["shared_b"] == 1  # honest P-values would give 0.2
    assert none["starred"] == 0 and everything["status"] == "too long to refit"
    assert genes["stars"].iloc[:2].tolist() == ["***", "***"]
    assert genes["also_selected_by"].iloc[1] == "b, all"


@pytest.mark.parametrize("seed", range(12))
def test_concordance_equals_a_count_of_every_pair(seed):
    generator, n = np.random.default_rng(seed), (7, 64, 101)[seed % 3]
    time, score, blocks, cause = (generator.integers(1, top, n) for top in (12, 6, 4, 4))
    event, competing = cause == 1, (cause == 2) & (seed % 2 == 1)
    start, weights = time - generator.integers(1, 12, n), generator.uniform(1, 1 + seed // 4, n)
    own = time[:, None]
    at_risk = ((own < time) | ((own == time) & ~event)) & (start < own)
    pairs = at_risk * weights[:, None] + (competing & (time < own)) * weights
    pairs *= (event * weights)[:, None] * (blocks[:, None] == blocks)
    credit = pairs * (np.sign(score[:, None] - score) + 1) / 2
    found = concordance(time * 1.0, event, score * 1.0, blocks, start * 1.0, competing, weights)
    if not pairs.any():
        assert np.isnan(found.value)
        return
    assert found.value == pytest.approx(credit.sum() / pairs.sum())
    excess = credit - found.value * pairs
    assert found.influence == pytest.approx((excess.sum(axis=0) + excess.sum(axis=1)) / pairs.sum())
