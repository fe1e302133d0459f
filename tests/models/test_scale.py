from itertools import product

import numpy as np
import pytest

import survsieve
from cox_examples import survival_data
from survsieve.data import make_dataset
from survsieve.jit import kernel
from survsieve.models.matched import within_sets
from survsieve.models.refit import Refitter
from survsieve.models.solver.problem import Design, Problem
from survsieve.models.solver.screening import quantize, refine_gradients, scan_gradients
from survsieve.selection.resampling import assign_folds, complementary_halves


@kernel
def scan(features, rows, residual, out, refine):
    error = scan_gradients(features, rows, residual, out)
    return refine_gradients(features, out) if refine else error


@pytest.mark.parametrize(("n", "p", "refine"), [(7, 4200, False), (2601, 30, False), (2601, 30, True)])
def test_the_scan_stays_within_its_stated_error(n, p, refine):
    generator = np.random.default_rng(n)
    X = 50 + generator.standard_t(3, (n, p))
    features, mean, deviation = quantize(X)
    np.testing.assert_allclose([mean, deviation], [X.mean(axis=0), X.std(axis=0)])
    rounding = (X[:, 0] - X[:, 0].min()) / features.step[0] * (254 if refine else 1)
    for rows in (np.arange(n), generator.permutation(n)[: n - 2]):
        residual, out = (
            np.sign(rounding - rounding.round())[rows],
            np.empty(p, np.float32),
        )  # the worst for column 0
        error = scan(features, rows, residual, out, refine)
        exact = (residual - residual.mean()) @ X[rows] / features.step
        assert np.abs(out - exact).max() <= error < (0.004 if refine else 0.51) * n


def test_a_tall_path_is_optimal_and_holds_few_columns():
    generator = np.random.default_rng(0)
    X = generator.standard_normal((12_000, 300))
    y = X[:, :5].sum(axis=1) / 20 + generator.standard_normal(len(X))
    problem = Design(make_dataset(X, y, "gaussian")).problem()
    fit = problem.solve(problem.grid(40, 0.02), max_size=10)
    gradient = (
        (y - X @ fit.coef[:, fit.solved - 1] - fit.intercept[fit.solved - 1]) @ X / len(X) / X.std(axis=0)
    )
    assert np.abs(gradient).max() == pytest.approx(fit.lambdas[fit.solved - 1], rel=1e-4)
    assert problem.held_values < 40 * len(X)


def test_releasing_the_columns_changes_nothing():
    X, y = survival_data(1)
    design = Design(make_dataset(X, y, adjust=X[:, 3] > 0))
    kept, released = (
        Problem(design, *one) for one in design.samples(np.tile(np.arange(60) > 9, (2, 1)), True)
    )
    for stretch in np.array_split(kept.grid(20, 0.1), 4):
        released.release()
        np.testing.assert_array_equal(kept.advance(stretch)[1], released.advance(stretch)[1])


def matched(family, seed=0):
    generator = np.random.default_rng(seed)
    strata = generator.permutation(np.repeat(np.arange(150), generator.integers(2, 5, 150)))
    X = generator.standard_normal((len(strata), 30)) + generator.standard_normal((150, 30))[strata]
    value = (
        1.5 * (X[:, 0] - X[:, 1]) + 3 * generator.standard_normal(150)[strata] + generator.gumbel(size=len(X))
    )
    is_case = value == np.array([value[strata == one].max() for one in range(150)])[strata]
    times = survival_data(seed, len(X))[1]
    times["time"] = np.exp(-value)
    return X, {"gaussian": value, "binomial": is_case.astype(float), "cox": times}[family], strata


def test_matched_sets_stay_whole_in_folds_and_halves():
    X, y, strata = matched("cox")
    data, generator = make_dataset(X, y, strata=strata), np.random.default_rng(0)
    folds = assign_folds(data, 10, generator)
    assert len(set(zip(strata, folds, strict=True))) == 150 and len(set(folds)) == 10
    first, second = complementary_halves(data, 20, generator)
    assert not (first & second).any() and {*first.sum(axis=1), *second.sum(axis=1)} == {data.n // 2}
    assert all(len(set(strata[half]) & set(strata[~half])) <= 1 for half in first)
    assert 0 < first.mean(axis=0).min() < first.mean(axis=0).max() < 1


def test_contrasts_within_sets_give_the_fit_with_an_intercept_per_set():
    X, y, strata = matched("gaussian")
    data = make_dataset(X, y, "gaussian", strata=strata)
    contrasts = within_sets(data, np.arange(data.n), np.random.default_rng(0))
    coef, squares = np.linalg.lstsq(contrasts.X[:, :3], contrasts.y)[:2]
    expected = Refitter(data).fit(np.arange(3))
    np.testing.assert_allclose([*coef, *squares], [*expected.coef, 2 * expected.loss])
    assert contrasts.n == data.n - 150


def test_cases_within_sets_give_the_conditional_likelihood():
    X, y, strata = matched("binomial")
    data = within_sets(
        make_dataset(X, y, "binomial", strata=strata), np.arange(len(X)), np.random.default_rng(0)
    )
    refit = Refitter(data).fit(np.arange(3))
    odds = np.exp(X[:, :3] @ refit.coef)
    assert refit.loss == pytest.approx(-np.log(odds / np.bincount(strata, odds)[strata])[y > 0].sum())


@pytest.mark.parametrize(
    ("family", "method"),
    [("cox", "cv"), ("cox", "stability"), *product(["binomial", "gaussian"], ["cv", "stability"])],
)
def test_matched_studies_find_their_features(family, method):
    X, y, strata = matched(family)
    selected = set(survsieve.select(X, y, method=method, family=family, strata=strata, seed=1).selected)
    assert {0, 1} <= selected and len(selected) < 20


def test_subsets_of_many_rows_are_standardized_afresh():
    generator = np.random.default_rng(0)
    X, members = 9 + generator.standard_normal((1700, 70)), generator.random((3, 1700)) < 0.5
    mean, inverse = Design(make_dataset(X, X[:, 0], "gaussian")).scaling(members)
    np.testing.assert_allclose(mean, [X[rows].mean(axis=0) for rows in members])
    np.testing.assert_allclose(1 / inverse, [X[rows].std(axis=0) for rows in members])
