from dataclasses import replace

import numpy as np
import pytest

import survsieve
from survsieve.data import make_dataset, survival_array
from survsieve.selection.registry import parse_method
from survsieve.selection.run import choose, run_fit
from survsieve.selection.stability.frequencies import FAILED


def example(decimals=9):
    generator = np.random.default_rng(0)
    X = generator.standard_normal((120, 30))
    time = generator.standard_exponential(120) * np.exp(-1.2 * X[:, 0])
    return X, survival_array(generator.random(120) < 0.8, time.round(decimals))


@pytest.mark.parametrize(("name", "decimals"), [("crt", 9), ("crt", 1), ("ebic", 1), ("cv", 9)])
def test_a_fit_says_whether_the_seed_matters(name, decimals):
    data, settings = make_dataset(*example(decimals)), parse_method(name).fit
    first, second = (vars(run_fit(data, settings, seed)) for seed in (1, 2))
    same = all(np.array_equal(first[field], second[field]) for field in first)
    assert settings.uses_seed(data) != same


@pytest.mark.parametrize("name", ["stability", "cpss", "ipss"])
def test_failed_subsamples_are_counted_beside_the_frequencies(name):
    result = survsieve.select(*example(), name)
    assert "failed_subsamples" not in result.table
    choice = choose(replace(result.fit, failed=result.fit.failed + 7), result.method)
    assert choice.evidence["failed_subsamples"].tolist() == [7] * len(result.selected) != []
    assert choice.settled[FAILED] == 7 and "7 of the 100 half-samples" in choice.why_empty
