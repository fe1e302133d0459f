"""What callers pass is used as they mean it, or refused."""

import numpy as np
import pandas as pd
import pytest

import survsieve
from survsieve import InputError
from survsieve.data import survival_array

GENERATOR = np.random.default_rng(0)
X = pd.DataFrame(GENERATOR.normal(size=(120, 6)))
SICK = (2 * X[0] + GENERATOR.logistic(size=120) > 0).to_numpy()
WORDS = np.where(SICK, "case", "control")
Y = survival_array(SICK, GENERATOR.uniform(1, 2, 120))


@pytest.mark.parametrize(
    ("y", "options", "case", "direction"),
    [
        (SICK, {}, "True", 1),
        (SICK + 1, {}, "2", 1),
        (WORDS, {"case": "case"}, "case", 1),
        (WORDS, {"case": "control"}, "control", -1),
        (pd.Categorical(WORDS, ["control", "case"], ordered=True), {}, "case", 1),
        (pd.Series(pd.Categorical(SICK * 1, [1, 0], ordered=True)), {}, "0", -1),
    ],
)
def test_the_case_is_the_class_that_the_caller_means(y, options, case, direction):
    chosen = survsieve.select(X, y, "ebic", family="binomial", **options)
    assert (chosen.case, chosen.table["direction"][0]) == (case, direction)
    assert np.sign(survsieve.path(X, y, [0.05], family="binomial", **options).coef[0, 0]) == direction


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": WORDS, "family": "binomial"}, "case="),
        ({"y": pd.Categorical(WORDS), "family": "binomial"}, "case="),
        ({"y": WORDS, "family": "binomial", "case": "ill"}, "'case' and 'control'"),
        ({"y": pd.Categorical(np.arange(120) % 3), "family": "gaussian"}, "categories"),
        ({"case": 1}, "takes no case"),
        ({"adjust": X[1].set_axis(range(1, 121))}, "different samples"),
        ({"X": X.to_numpy(), "adjust": X[1], "strata": X[2][::-1] > 0}, "different orders"),
        ({"X": np.ma.masked_greater(X.to_numpy(), 2)}, "X has a missing"),
        ({"y": np.ma.masked_where(SICK, Y)}, "y has a missing"),
        ({"strata": np.ma.masked_equal(np.arange(120) % 3, 2)}, "strata has a missing"),
        ({"adjust": "age"}, "not a column's name"),
        ({"strata": ["site", "sex"]}, "not a column's name"),
        ({"seed": None}, "whole number"),
        ({"entry": Y["time"]}, "row 0"),
        ({"entry": [1, 2]}, "entry has shape"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        survsieve.select(**{"X": X, "y": Y, "method": "ebic"} | arguments)


@pytest.mark.parametrize("classes", [[0, 1, 2], [1.0, 2.0, 3.0], ["a", "b", "c"]])
def test_three_classes_are_not_taken_for_amounts(classes):
    with pytest.raises(InputError, match="3 distinct values"):
        survsieve.Selector().fit(X, np.resize(classes, 120))
