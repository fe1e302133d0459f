"""The fixed budgets, against msgps's penalty written out on its own scale."""

import numpy as np
import pytest

import survsieve
from penalty_examples import planted


def solution(X, y, method, family, **settings):
    selection = survsieve.select(X, y, method, family=family, **settings)
    coef = np.zeros(X.shape[1])
    coef[selection.table["feature"]] = selection.table["penalized_coef"]
    return coef, selection.choice.settled["spent"]


@pytest.mark.parametrize("method", ["enet_budget", "alasso_budget"])
@pytest.mark.parametrize(("family", "budget"), [("gaussian", 2.5), ("binomial", 0.8)])
@pytest.mark.parametrize("p", [30, 160])
def test_least_squares_is_minimal_on_the_budget(method, family, budget, p):
    X, y = planted(family, p=p)
    X = X * np.linspace(0.5, 2, p) + 1
    coef, spent = solution(X, y, method, family, budget=budget)
    centred = X - X.mean(axis=0)
    length = np.linalg.norm(centred, axis=0)
    size = np.abs(coef) * length
    if method == "enet_budget":
        cost, slope = size**2 / 4 + size / 2, size / 2 + 0.5
    else:
        slope = 1 / np.abs(np.linalg.solve(X.T @ X + 0.001 * np.eye(p), X.T @ y))
        cost = slope * size
    assert spent == pytest.approx((cost / length).sum()) == pytest.approx(budget, rel=2e-3)
    # Gradient over slope is one Lagrange multiplier for the selected features, and below it for the rest.
    ratio = (y - centred @ coef) @ centred / length / slope
    np.testing.assert_allclose((ratio * np.sign(coef))[coef != 0], np.abs(ratio).max(), rtol=3e-3)


def test_the_path_may_end_before_the_budget_is_spent():
    X, y = planted("gaussian", p=5)
    coef, spent = solution(X, y, "enet_budget", "gaussian", budget=1e6)
    assert spent < 100
    np.testing.assert_allclose(coef, np.linalg.lstsq(X - X.mean(axis=0), y)[0], atol=0.05)


def test_the_size_limit_ends_the_path():
    coef, spent = solution(*planted("gaussian"), "enet_budget", "gaussian", budget=50, max_size=20)
    assert np.count_nonzero(coef) == 20 and spent < 50
