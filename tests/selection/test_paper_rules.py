import math

import numpy as np
import pandas as pd
import pytest

import survsieve
from cox_examples import FROZEN, frozen_data, literal_cox, survival_data
from survsieve.data import make_dataset, survival_array
from survsieve.errors import Failure
from survsieve.selection.cv.fit import cross_validate
from survsieve.selection.cv.rules import CrossValidatedPath
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.ebic.rule import consistent_gamma
from survsieve.selection.fits import load_fits, save_fits
from survsieve.selection.ranked_list import Coefficients
from survsieve.selection.registry import parse_method
from survsieve.selection.resampling import assign_folds, complementary_halves
from survsieve.selection.run import choose

RULES = ["cv", "cv_1se", "pcvl", "ebic", "ebic_g2", "ebic_refit", "stability"]


@pytest.mark.parametrize("time", ["time", "tied"])
def test_cross_validation_matches_glmnet(time):
    expected, data = FROZEN["cv"][time], make_dataset(*frozen_data(time))
    fit = cross_validate(
        data, CvFit(full_grid=True), np.array(FROZEN["folds"]), np.array(expected["lambdas"])
    )
    # glmnet 5.0 divides by samples where earlier versions, and survsieve, divide by events.
    np.testing.assert_allclose(fit.deviance * fit.units / data.n, expected["cvm"], rtol=5e-4)
    np.testing.assert_allclose(fit.deviance_se * fit.units / data.n, expected["cvsd"], rtol=3e-3)
    assert choose(fit, parse_method("cv")).settled["lambda"] == expected["min"]
    assert choose(fit, parse_method("cv_1se")).settled["lambda"] == expected["one_se"]


def test_pcvl_follows_its_formula():
    sizes = np.array([0, 1, 2, 5, 10, 12])
    fit = CrossValidatedPath(
        lambdas=np.arange(6.0, 0, -1),
        features=np.arange(12),
        signs=(np.arange(12)[:, None] < sizes).astype(np.int8),
        deviance=-np.array([0, 3, 6, 8, 10, 9.0]),  # each feature is charged 1: pcvl is 0, 2, 4, 3, 0, -3
        deviance_se=np.zeros(6),
        units=2,
    )
    assert choose(fit, parse_method("pcvl")).selected.tolist() == [0, 1]


@pytest.mark.parametrize(("method", "gamma"), [("ebic", 1), ("ebic_g2", 0.5), ("ebic_refit", 1)])
def test_ebic_equals_the_literal_criterion(method, gamma):
    X, y = survival_data(5, n=90, p=70)
    scores = {}
    for coef in survsieve.path(X, y, lambda_min_ratio=0.01).coef.T[:45]:
        support = np.flatnonzero(coef)
        if method == "ebic_refit" and len(support):
            coef[support] = survsieve.path(X[:, support], y, [0.0]).coef[:, 0]
        charge = len(support) * math.log(90) + 2 * gamma * math.log(math.comb(70, len(support)))
        scores[2 * literal_cox(X @ coef, y, np.zeros(90), "breslow")[0] + charge] = support.tolist()
    assert (
        survsieve.select(X, y, method, lambda_min_ratio=0.01).selected.tolist() == scores[min(scores)] != []
    )


def test_the_papers_second_gamma():
    assert {consistent_gamma(n, 1000) for n in range(100, 201, 20)} == {0.7}


@pytest.mark.parametrize("method", RULES)
def test_strong_signals_are_found_whatever_the_order_and_units(method):
    X, y = survival_data(6, n=160, p=100, strength=1.5)
    chosen = survsieve.select(pd.DataFrame(X).add_prefix("g"), y, method)
    assert chosen.table.set_index("feature")["direction"][["g0", "g1", "g2"]].tolist() == [1, -1, 1]
    rows, scale = np.random.default_rng(0).permutation(160), np.geomspace(1e-3, 1e3, 100)
    moved = survsieve.select((X * scale)[rows], survival_array(y["event"], 12 * y["time"])[rows], method)
    assert moved.selected.tolist() == chosen.selected.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_stopping_early_keeps_the_choice(seed):
    X, y = survival_data(seed, n=80, p=200, strength=seed / 3)
    for method in RULES[:-1]:
        early, full = survsieve.select(X, y, method), survsieve.select(X, y, method, full_grid=True)
        assert early.selected.tolist() == full.selected.tolist()


def test_strata_remove_a_batch():
    generator = np.random.default_rng(1)
    batch = np.arange(200) % 2
    X = generator.standard_normal((200, 100)) + 2 * batch[:, None] * (np.arange(100) < 10)
    y = survival_array(np.ones(200, bool), generator.exponential(np.exp(-2.0 * batch)))
    assert len(survsieve.select(X, y, "ebic_refit").selected) > 0
    for known in ({"strata": batch}, {"adjust": np.array(["a", "b"])[batch]}):
        empty = survsieve.select(X, y, "ebic_refit", **known)
        assert len(empty.selected) == 0 and empty.table.empty and "No model" in empty.note


@pytest.mark.parametrize("n", [40, 41])
def test_resampling_spreads_the_events(n):
    X, y = survival_data(0, n=n)
    data = make_dataset(X, survival_array(np.arange(n) < 10, y["time"]))
    generator = np.random.default_rng(0)
    assert np.bincount(assign_folds(data, 10, generator)[data.event]).tolist() == [1] * 10
    first, second = complementary_halves(data, 200, generator)
    assert not (first & second).any() and set(first.sum(axis=1)) == set(second.sum(axis=1)) == {20}
    assert set(first[:, data.event].sum(axis=1)) <= {4, 5} and np.abs(first.mean(axis=0) - 0.5).max() < 0.15


@pytest.mark.parametrize(("method", "message"), [("cv", "10-fold"), ("stability", "subsampling")])
def test_too_few_events_are_refused(method, message):
    X, y = survival_data(0, n=40)
    with pytest.raises(survsieve.InputError, match=f"{message}.* events; these data have 3"):
        survsieve.select(X, survival_array(np.arange(40) < 3, y["time"]), method)


def test_fits_survive_storage(tmp_path):
    first, second = (Coefficients.ranked(coef, 1.0, 2.5) for coef in (np.array([0, 1, -3.0]), np.zeros(3)))
    save_fits(tmp_path / "fits.npz", [first, Failure("too few events"), second])
    loaded = load_fits(tmp_path / "fits.npz")
    assert list(map(type, loaded)) == [Coefficients, Failure, Coefficients]
    np.testing.assert_equal(
        list(map(vars, loaded)), [vars(first), {"reason": "too few events"}, vars(second)]
    )
    assert first.brief().details == {} and first.brief().features.tolist() == [2, 1]
