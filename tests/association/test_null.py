import numpy as np
import pytest

from outcome_draws import FAMILIES, draw
from survsieve.association.null import NullModel, global_p_value
from survsieve.data import make_dataset


@pytest.mark.parametrize("family", FAMILIES)
def test_level_with_rare_features_that_follow_an_adjuster(family):
    generator, found = np.random.default_rng(1), []
    for seed in range(100):
        age, site = generator.normal(size=120), generator.integers(2, size=120)
        X = generator.normal(size=(120, 60)) + age[:, None]
        X[:, :30] = X[:, :30] > 2.5
        data = make_dataset(X, draw(family, age + site, generator), family, age, site)
        found.append(global_p_value(data, seed) <= 0.1)
    assert 0.02 <= np.mean(found) <= 0.18


@pytest.mark.parametrize("family", FAMILIES)
def test_power_against_one_gene_and_against_many(family):
    generator = np.random.default_rng(2)
    X, hidden = generator.normal(size=(300, 1000)), generator.normal(size=300)
    assert global_p_value(make_dataset(X, draw(family, X[:, 0], generator), family), 1) <= 0.005
    X += 0.1 * hidden[:, None]
    assert global_p_value(make_dataset(X, draw(family, hidden, generator), family), 1) <= 0.005


def test_z_is_the_scaled_correlation_in_any_units():
    generator = np.random.default_rng(3)
    X, y = generator.normal(size=(50, 4)), generator.normal(size=50)
    null = NullModel(make_dataset(X, y, "gaussian"))
    z = null.standardize(X * [1, 1e-30, 1e30, 1] + [0, 0, 0, 1e8]).z
    np.testing.assert_allclose(z, 7 * np.corrcoef(y, X.T)[0, 1:], atol=1e-4)


def test_features_that_the_adjusters_or_many_strata_determine_are_no_signal():
    generator = np.random.default_rng(4)
    age, site = generator.normal(size=200), np.arange(200) // 4
    X = np.column_stack([3 * age + 1, site**2, np.ones(200)])
    assert global_p_value(make_dataset(X, draw("cox", age, generator), adjust=age, strata=site), 1) == 1
