import numpy as np
import pandas as pd
import pytest

import survsieve
from cox_examples import FROZEN, frozen_data, literal_cox, survival_data, worst_violation
from survsieve.config.simulations import Scenario
from survsieve.data import make_dataset, survival_array
from survsieve.models.refit import Refitter
from survsieve.models.solver.batch import tally_selections
from survsieve.models.solver.problem import LASSO, Design, Problem
from survsieve.simulation.generate import simulate

CASES = {
    "plain": ("time", {}),
    "breslow": ("tied", {}),
    "efron": ("tied", {"ties": "efron"}),
    "strata": ("tied", {"strata": FROZEN["strata"]}),
    "weights": ("time", {"penalty_weights": FROZEN["weights"]}),
}


@pytest.mark.parametrize("case", CASES)
def test_path_matches_glmnet(case):
    time, options = CASES[case]
    expected = FROZEN["paths"][case]
    lambdas = expected["lambdas"][: len(expected["coef"][0])]  # glmnet gives up on the last Efron point
    fit = survsieve.path(*frozen_data(time), lambdas, tolerance=1e-9, **options)
    # glmnet's own accuracy at a threshold of 1e-14 sets this bound.
    np.testing.assert_allclose(fit.coef, expected["coef"], atol=2e-4)
    assert survsieve.path(*frozen_data(time), **options).lambdas[0] == pytest.approx(
        expected["top"], rel=1e-3
    )


@pytest.mark.parametrize("case", FROZEN["refits"])
def test_refit_matches_coxph(case):
    strata = FROZEN["strata"] if case.endswith("strata") else None
    data = make_dataset(*frozen_data("tied"), strata=strata, ties=case.split("_")[0])
    refit, expected = Refitter(data).fit(np.array([0, 9, 19, 29])), FROZEN["refits"][case]
    assert refit.converged
    np.testing.assert_allclose(refit.coef, expected["coef"], atol=1e-7)
    np.testing.assert_allclose(refit.standard_error, expected["se"], rtol=1e-6)
    assert -refit.loss == pytest.approx(expected["loglik"], abs=1e-7)


def test_a_refit_that_diverges_says_so():
    X, y = survival_data(0)
    X[:, 5] = -np.argsort(np.argsort(y["time"]))
    assert not Refitter(make_dataset(X, y)).fit(np.array([5])).converged


@pytest.mark.parametrize("seed", range(12))
def test_every_point_is_optimal(seed):
    generator = np.random.default_rng(seed)
    n, p = generator.integers(12, 70), generator.choice([5, 40, 300])
    X, y = survival_data(seed, n, p, distinct_times=generator.choice([0, 3, 10]))
    X = X**3 if seed % 3 == 0 else np.round(X) if seed % 3 == 1 else X
    X[:, -1], X[:, -2] = 7.0, X[:, 0]  # a constant and an exact copy
    options = {"strata": generator.integers(1 + seed % 3, size=n), "ties": ("breslow", "efron")[seed % 2]}
    fit = survsieve.path(X, y, n_lambdas=25, lambda_min_ratio=0.01, **options)
    assert fit.converged.all()
    assert worst_violation(fit, X, y, **options) < 1e-4
    assert not fit.coef[-1].any() and not (fit.coef[0] * fit.coef[-2]).any()
    assert fit.loss[-1] == pytest.approx(literal_cox(X @ fit.coef[:, -1], y, **options)[0])


def test_the_papers_extreme_risks_do_not_overflow():
    data, _ = simulate(Scenario(n=100, rho=0.8), seed=3, replicate=1)
    y = survival_array(data.event, data.y)
    assert data.y.min() < 1e-5
    assert worst_violation(survsieve.path(data.X, y, n_lambdas=20), data.X, y) < 1e-4


def test_one_small_lambda_needs_no_path_and_the_working_set_grows():
    X, y = survival_data(1, n=25, p=3000)
    whole = survsieve.path(X, y)
    alone = survsieve.path(X, y, whole.lambdas[-1])
    assert worst_violation(alone, X, y) < 1e-4
    np.testing.assert_allclose(alone.coef[:, 0], whole.coef[:, -1], atol=5e-3)


@pytest.mark.parametrize("seed", range(4))
def test_row_order_column_scale_and_time_units_change_nothing(seed):
    X, y = survival_data(seed, distinct_times=8 * (seed % 2))
    generator = np.random.default_rng(seed)
    rows, scale = generator.permutation(len(X)), 10.0 ** generator.uniform(-6, 6, X.shape[1])
    options = {"n_lambdas": 15, "lambda_min_ratio": 0.1, "tolerance": 1e-9}
    expected = survsieve.path(X, y, **options)
    moved = survsieve.path(
        ((X + 1000) * scale)[rows], survival_array(y["event"], y["time"] * 365.25)[rows], **options
    )
    np.testing.assert_allclose(moved.lambdas, expected.lambdas)
    np.testing.assert_allclose(moved.coef * scale[:, None], expected.coef, atol=1e-6)


def test_adjusters_equal_features_of_weight_zero():
    X, y = survival_data(2)
    adjusted = survsieve.path(X[:, 2:], y, adjust=X[:, :2], n_lambdas=8, lambda_min_ratio=0.2)
    weighted = survsieve.path(X, y, penalty_weights=[0, 0] + [1] * 78, n_lambdas=8, lambda_min_ratio=0.2)
    np.testing.assert_allclose(np.vstack([adjusted.adjust_coef, adjusted.coef]), weighted.coef, atol=1e-8)
    assert adjusted.adjust_coef.all() and not adjusted.coef[:, 0].any()


def test_an_infinite_weight_leaves_a_feature_out():
    X, y = survival_data(2)
    assert not survsieve.path(X, y, penalty_weights=[np.inf] + [1] * 79).coef[0].any()


def test_a_point_that_cannot_be_solved_is_reported():
    X, y = survival_data(0, n=200, p=3)
    X[:, 0] = -np.argsort(np.argsort(y["time"]))
    with pytest.warns(UserWarning, match="only 1 of 2 lambdas"):
        fit = survsieve.path(X, y, [0.2, 0.0])
    assert fit.converged.tolist() == [True, False]
    assert np.isnan(fit.coef[:, 1]).all()


@pytest.mark.parametrize("p", [80, 2500])
def test_batched_subsamples_equal_separate_fits(p):
    X, y = survival_data(4, p=p, distinct_times=12)
    data = make_dataset(X, y, adjust=X[:, 2] > 0, strata=np.arange(60) % 2, ties="efron")
    members = np.argsort(np.random.default_rng(0).random((55, 60))) < 30
    design, lambdas = Design(data), np.array([0.2, 0.1, 0.08])
    tally = tally_selections(design, members, iter([LASSO] * 55), lambdas)
    alone = sum(Design(data.take(rows)).problem().solve(lambdas).coef != 0 for rows in members)
    shared = sum(Problem(design, *sample).solve(lambdas).coef != 0 for sample in design.samples(members))
    # A feature on the edge of entering may differ within the tolerance.
    assert (
        np.abs(tally.counts.T - alone).sum() <= 3 and np.abs(shared - alone).sum() <= 3 and alone.sum() > 500
    )


def _with(values, position, value):
    values = values.copy()
    values[position] = value
    return values


X, Y = survival_data(0, n=20, p=4)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, survival_array(np.zeros(20, bool), Y["time"])), {}, "no events"),
        ((_with(X, (3, 2), np.nan), Y), {}, r"missing \(NaN\) or infinite value in row 3, column 2"),
        ((X[:1], Y[:1]), {}, "at least 2 samples"),
        ((X[:, 0], Y), {}, "must be a matrix"),
        ((X, Y[:5]), {}, "20 samples but y has 5"),
        ((X, Y["time"]), {}, "Surv.from_arrays"),
        ((X, survival_array(Y["event"], _with(Y["time"], 4, -1))), {}, "negative in row 4"),
        ((X, survival_array(Y["event"], _with(Y["time"], 4, np.nan))), {}, "time has a missing"),
        ((np.ones_like(X), Y), {}, "all are constant"),
        ((pd.DataFrame(X).assign(site="a"), Y), {}, "numbers only"),
        ((X, Y, [0.1, 0.2]), {}, "decreasing"),
        ((X, Y), {"ties": "exact"}, "ties must be one of"),
        ((X, Y), {"alpha": 1}, "alpha: unknown key"),
        ((X, Y), {"strata": ["a"] * 19 + [None]}, "strata has missing"),
        ((X, Y), {"penalty_weights": [1, -1, 1, 1]}, "none negative"),
        ((pd.DataFrame(X), Y), {"adjust": pd.DataFrame(X)[::-1]}, "different orders"),
    ],
)
def test_unusable_input_names_its_cause(arguments, options, message):
    with pytest.raises(survsieve.InputError, match=message):
        survsieve.path(*arguments, **options)
