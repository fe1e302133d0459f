import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

import survsieve
from penalty_examples import FROZEN, example, planted
from survsieve.data import make_dataset
from survsieve.selection.pls.components import fit_components, leave_one_out_errors
from survsieve.selection.pls.fit import split_importance, vote
from survsieve.selection.pls.settings import PlsFit


@pytest.mark.parametrize("shape", ["wide", "tall"])
@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_press_vip_and_votes_match_plsvarsel(shape, family):
    frozen, data = FROZEN[shape]["pls"][family], make_dataset(*example(shape, family), family)
    splits, size = np.array(frozen["splits"]), 3 * data.n // 4
    training = data.take(splits[0, :size])
    press = leave_one_out_errors(training.X @ training.X.T, training.y, 5)
    np.testing.assert_allclose(press, frozen["press"], rtol=1e-7)
    vip = split_importance(data.X, data.X @ data.X.T, data.y, splits[0], size, 5)[0]
    np.testing.assert_allclose(vip, frozen["vip"], rtol=1e-7)
    assert sorted(vote(data, PlsFit(), splits, size).features) == frozen["selected"]


def test_test_errors_match_scikit_learn():
    X, y = planted("gaussian")
    predicted = PLSRegression(4, scale=False).fit(X[:60], y[:60]).predict(X[60:])
    np.testing.assert_allclose(fit_components(X @ X.T, y, 60, 4)[2], y[60:] - predicted, atol=1e-9)


def test_repeated_elimination_shortens_the_list_and_keeps_the_truth():
    X, y = planted("gaussian", p=300)
    once, repeated = (
        survsieve.select(X, y, "pls", family="gaussian", eliminate=flag) for flag in (False, True)
    )
    assert len(repeated.selected) < len(once.selected) / 2
    assert repeated.table.head(2).set_index("feature")["direction"].to_dict() == {0: 1, 1: -1}


def test_scaling_makes_the_list_free_of_units():
    X, y = planted("gaussian")
    first, second = (
        survsieve.select(X * units, y, "pls", family="gaussian", scale=True).selected
        for units in (1, np.geomspace(1e-3, 1e3, 60))
    )
    assert first.tolist() == second.tolist()


def test_an_adjuster_takes_its_feature_out():
    X, y = planted("gaussian")
    selected = survsieve.select(X, y, "pls", family="gaussian", adjust=X[:, :1]).selected
    assert 1 in selected and 0 not in selected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("eliminate", [False, True])
def test_constant_and_repeated_features(eliminate):
    X, y = planted("gaussian")
    X[:, 1:4], X[:, 4:] = X[:, :1], 0.1  # rank 1, so later components do not exist
    assert survsieve.select(X, y, "pls", family="gaussian", eliminate=eliminate).selected.tolist() == [
        0,
        1,
        2,
        3,
    ]
    assert not len(survsieve.select(X[:, 4:], y, "pls", family="gaussian", eliminate=eliminate).selected)


@pytest.mark.parametrize(("n", "message"), [(6, "at least 8 samples"), (5001, "at most 5,000 samples")])
def test_limits(n, message):
    with pytest.raises(survsieve.InputError, match=message):
        survsieve.select(*planted("gaussian", n=n, p=3), "pls", family="gaussian")
