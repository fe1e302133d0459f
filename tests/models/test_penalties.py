"""Every family and penalty against glmnet, skglm and the literal optimality conditions."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import survsieve
from penalty_examples import (
    FAMILIES,
    FROZEN,
    cost_and_slope,
    example,
    loss_and_residual,
    planted,
    stationarity_miss,
)
from survsieve.config.penalties import PenaltySettings
from survsieve.data import make_dataset
from survsieve.models.penalized import prepare
from survsieve.models.ridge import PilotRidge
from survsieve.models.solver.problem import Design
from survsieve.selection.cv.fit import cross_validate
from survsieve.selection.cv.settings import CvFit

every_family = pytest.mark.parametrize("family", FAMILIES)
both_shapes = pytest.mark.parametrize("shape", ["wide", "tall"])
convex = pytest.mark.parametrize("penalty", ["lasso", "enet", "ridge"])
concave = pytest.mark.parametrize("penalty", ["scad", "mcp"])


@every_family
@both_shapes
@convex
def test_convex_paths_match_glmnet(family, shape, penalty):
    frozen = FROZEN[shape]["glmnet"][family][penalty]
    ratio = 1e-4 if penalty == "ridge" else 0.1
    fit = survsieve.path(
        *example(shape, family),
        family=family,
        penalty=penalty,
        n_lambdas=5,
        lambda_min_ratio=ratio,
        tolerance=1e-8,
    )
    np.testing.assert_allclose(fit.lambdas, frozen["lambdas"], rtol=1e-6)
    np.testing.assert_allclose(fit.coef, frozen["coef"], atol=1e-5)
    if family != "cox":
        np.testing.assert_allclose(fit.intercept, frozen["intercept"], atol=1e-5)


@every_family
@both_shapes
@convex
def test_cross_validated_deviance_matches_glmnet(family, shape, penalty):
    frozen = FROZEN[shape]["glmnet"][family][penalty]
    data, folds = make_dataset(*example(shape, family), family), np.array(FROZEN[shape]["folds"])
    fit = cross_validate(data, CvFit(penalty=penalty, full_grid=True), folds, np.array(frozen["lambdas"]))
    per_sample = fit.deviance * fit.units / data.n  # glmnet 5.0 divides by samples, not events
    np.testing.assert_allclose(per_sample, frozen["deviance"], rtol=3e-4)


def assert_stationary(X, y, family, fit, penalty, gamma):
    for point in range(fit.solved):
        coef, level = fit.coef[:, point], fit.lambdas[point]
        residual = loss_and_residual(family, y, X @ coef + fit.intercept[point])[1]
        slope = (
            level if gamma is None else cost_and_slope(penalty, np.abs(coef) * X.std(axis=0), level, gamma)[1]
        )
        assert max(stationarity_miss(X, residual, coef, slope), abs(residual.mean())) <= 1e-4 * level


@every_family
@concave
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.filterwarnings("ignore:only .* lambdas were solved")
def test_concave_paths_are_stationary(family, penalty, seed):
    X, y = planted(family, n=120, p=150, seed=seed)
    fit = survsieve.path(X, y, family=family, penalty=penalty, n_lambdas=30, lambda_min_ratio=0.1)
    assert fit.solved >= (30 if family == "gaussian" else 20)
    assert_stationary(X, y, family, fit, penalty, {"scad": 3.7, "mcp": 3.0}[penalty])


@every_family
@both_shapes
@concave
def test_concave_objective_is_no_worse_than_skglm(family, shape, penalty):
    frozen = json.loads((Path(__file__).parents[1] / "reference" / "penalties_skglm.json").read_text())
    frozen = frozen[f"{shape} {family} {penalty}"]
    X, y = example(shape, family)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    fit = survsieve.path(X, y, frozen["lambdas"], family=family, penalty=penalty, concavity=frozen["gamma"])

    def objective(row, level):
        cost = cost_and_slope(penalty, np.abs(row[:-1]), level, frozen["gamma"])[0]
        return loss_and_residual(family, y, X @ row[:-1] + row[-1])[0] + cost.sum()

    ours = np.vstack([fit.coef, fit.intercept]).T
    for own, theirs, level in zip(ours, np.array(frozen["coef"]), fit.lambdas, strict=True):
        # Where the classes are separated there is no minimum, and each solver stops at its own tolerance.
        separated = loss_and_residual(family, y, X @ own[:-1] + own[-1])[0] < 1e-4
        assert objective(own, level) <= objective(theirs, level) + (1e-5 if separated else 1e-7)


@pytest.mark.parametrize("penalty", ["lasso", "enet", "ridge", "alasso", "scad", "mcp"])
def test_separable_classes_end_cleanly(penalty):
    X = np.random.default_rng(1).standard_normal((60, 20))
    X[:, 0] += np.sign(X[:, 0])
    y = X[:, 0] > 0
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = survsieve.path(X, y, family="binomial", penalty=penalty)
    expected = [fit.stop_reason] if fit.solved < 100 else ["separate"] * (penalty in ("scad", "mcp"))
    assert all(part in str(warning.message) for part, warning in zip(expected, caught, strict=True))
    assert np.isfinite(fit.coef[:, fit.converged]).all() and np.isnan(fit.coef[:, ~fit.converged]).all()
    if penalty in ("lasso", "scad", "mcp"):
        assert_stationary(X, y, "binomial", fit, penalty, {"scad": 3.7, "mcp": 3.0}.get(penalty))
    assert survsieve.select(X, y, penalty, family="binomial").table["feature"].isin([0]).any()


@pytest.mark.parametrize("p", [10, 90])
def test_the_gaussian_pilot_is_ridge_with_free_adjusters(p):
    X, y = planted("gaussian", p=p)
    known = {"adjust": X[:, :1] + X[:, 3:4], "strata": np.arange(80) % 3}
    pilot = PilotRidge(Design(make_dataset(X, y, "gaussian", **known))).coef(np.ones(80, bool))
    level = y.std() / (1 + 1 / p)  # glmnet's rescaling of penalty factors beside one adjuster
    ridge = survsieve.path(X, y, [level], family="gaussian", penalty="ridge", **known)
    np.testing.assert_allclose(pilot, ridge.coef[:, 0] * X.std(axis=0), atol=1e-6)


@pytest.mark.parametrize("family", ["binomial", "cox"])
def test_the_one_step_pilot_is_near_the_converged_ridge(family):
    X, y = planted(family, p=200)
    pilot = PilotRidge(Design(make_dataset(X, y, family))).coef(np.ones(80, bool))
    ridge = survsieve.path(X, y, [1.0], family=family, penalty="ridge").coef[:, 0] * X.std(axis=0)
    assert np.corrcoef(pilot, ridge)[0, 1] > 0.9


@every_family
def test_adaptive_weights_never_see_held_out_outcomes(family):
    X, y = planted(family)
    shuffled, training = np.concatenate([y[:60], y[:59:-1]]), np.arange(80) < 60
    models = [
        prepare(make_dataset(X, outcome, family), PenaltySettings(penalty="alasso"))
        for outcome in (y, shuffled)
    ]
    np.testing.assert_allclose(*(model.penalty(training).weights for model in models), rtol=1e-9)


@every_family
def test_the_adaptive_lasso_is_stationary_for_its_weights(family):
    X, y = planted(family)
    size = np.abs(PilotRidge(Design(make_dataset(X, y, family))).coef(np.ones(80, bool)))
    fit = survsieve.path(
        X, y, family=family, penalty="alasso", adaptive_power=2, n_lambdas=10, lambda_min_ratio=0.005
    )
    for coef, intercept, level in zip(fit.coef.T, fit.intercept, fit.lambdas, strict=True):
        residual = loss_and_residual(family, y, X @ coef + intercept)[1]
        assert stationarity_miss(X, residual, coef, level * (size.max() / size) ** 2) <= 1e-4 * level
