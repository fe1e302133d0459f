"""Every method with every family and penalty either finds a strong signal or is refused by name."""

import numpy as np
import pytest

import survsieve
from penalty_examples import FAMILIES, planted
from survsieve.selection.registry import METHODS, parse_method

PENALTIES = ("lasso", "ridge", "enet", "alasso", "scad", "mcp")
LEAST_SQUARES = ("pls", "enet_budget", "alasso_budget")
QUICK = {"knockoff": {"fdr": 0.5}, "stability": {"subsamples": 20}}  # knockoffs need 1 / fdr true features


def is_defined(method, penalty):
    if "penalty" in METHODS[method].fixed:
        return METHODS[method].fixed["penalty"] == penalty
    return hasattr(parse_method(method), "penalty") and (penalty != "ridge" or method in ("cv", "cv_1se"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("penalty", [None, *PENALTIES])
def test_pairing(method, penalty):
    settings = QUICK.get(method, {}) | ({"penalty": penalty} if penalty else {})
    for family in FAMILIES:
        X, y = planted(family, n=120, p=40)
        if penalty and not is_defined(method, penalty):
            with pytest.raises(survsieve.InputError, match=f"{method}.*{penalty}"):
                survsieve.select(X, y, method, family=family, **settings)
        elif family == "cox" and method in LEAST_SQUARES:
            with pytest.raises(survsieve.InputError, match=f"{method} is defined for .* not cox"):
                survsieve.select(X, y, method, family=family, **settings)
        else:
            table = survsieve.select(X, y, method, family=family, **settings).table
            found = {(0, 1), (1, -1)} & set(zip(table["feature"], table["direction"], strict=True))
            # When the best model is just the true one, pcvl's charge per feature removes the weaker.
            assert len(found) >= (1 if method == "pcvl" and penalty in ("scad", "mcp") else 2), family


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("p", [20, 90])
@pytest.mark.parametrize("tune", [True, False])
def test_ridge_keeps_every_feature_that_varies_even_in_noise(family, p, tune):
    X, y = planted(family, n=60, p=p + 2)
    X[:, 2] = 7.0
    selected = survsieve.select(X[:, 2:], y, "ridge", family=family, tune=tune).selected
    np.testing.assert_array_equal(selected, np.arange(1, p))
