"""crt on the studies that people have: rare features, delayed entry, uneven and tiny strata."""

import numpy as np
import pytest

import survsieve
from survsieve.data import make_dataset, survival_array
from survsieve.selection.crt.conditional_test import run_tests
from survsieve.selection.crt.covariate_law import correlations, largest
from survsieve.selection.crt.distil import SHORTLIST
from survsieve.selection.crt.working_model import WorkingModel, _untied


def test_rare_features_do_not_swamp_a_common_one():
    generator = np.random.default_rng(0)
    X = (generator.random((1000, 150)) < 0.004).astype(float)
    X[:, 0] = generator.random(1000) < 0.35
    y = 0.8 * X[:, 0] + generator.standard_t(3, 1000)
    table = survsieve.select(X, y, family="gaussian").table
    assert table["feature"][0] == 0 and table["q_value"][0] < 0.001


def test_mutations_of_one_patient_each_do_not_swamp_a_common_feature():
    generator = np.random.default_rng(0)
    X = np.column_stack([generator.standard_normal(200), np.eye(200)[:, generator.integers(200, size=400)]])
    y = 0.45 * X[:, 0] + generator.standard_normal(200)
    assert survsieve.select(X, y, family="gaussian", fdr=0.01).selected.tolist() == [0]


def test_one_shared_carrier_makes_no_neighbour():
    generator = np.random.default_rng(0)
    X = np.zeros((400, 3))
    X[:3, 0] = X[2:5, 1] = X[10:30, 2] = 1.0
    model = WorkingModel(make_dataset(X, generator.standard_normal(400), "gaussian"), generator)
    first, law = np.array([0]), model.covariates
    tests = run_tests(
        law, first, largest(correlations(law, first)[1], SHORTLIST), [model.without(np.arange(3))]
    )
    np.testing.assert_allclose(tests.noise[0], 20 * law.genes[0], atol=1e-5)


def test_a_noisier_stratum_makes_no_factors():
    generator = np.random.default_rng(0)
    site = np.arange(200) < 50
    X = generator.standard_normal((200, 600)) * np.where(site, 3, 1)[:, None]
    assert (
        survsieve.select(X, generator.standard_normal(200), family="gaussian", strata=site).fit.factors == 0
    )


def test_a_reversed_direction_is_flagged():
    generator = np.random.default_rng(0)
    X = generator.standard_normal((400, 20))
    X[:, 1] = 0.7 * (X[:, 0] + X[:, 1])
    y = 2 * X[:, 0] - 0.7 * X[:, 1] + generator.standard_normal(400)
    table = survsieve.select(X, y, family="gaussian", fdr=0.001).table
    assert table[["feature", "direction", "reversed"]].to_numpy().tolist() == [[0, 1, False], [1, -1, True]]
    assert table["own_z"].tolist() == pytest.approx(20 * np.corrcoef(y, X.T)[0, 1:3], rel=1e-4)


def test_an_empty_list_names_its_runners_up():
    generator = np.random.default_rng(0)
    X = generator.standard_normal((100, 200))
    y = 0.4 * X[:, 17] + generator.standard_normal(100)
    empty, lax = (survsieve.select(X, y, family="gaussian", fdr=fdr) for fdr in (1e-9, 0.99))
    assert not len(empty.selected) and len(empty.runners_up) == 3 and lax.runners_up.empty
    assert empty.runners_up.iloc[0].tolist() == lax.table[["feature", "q_value"]].iloc[0].tolist()
    assert f"Closest: {lax.table['feature'][0]}" in empty.note


def test_breaking_ties_keeps_who_had_entered():
    generator = np.random.default_rng(0)
    entry = generator.choice([0, 0.5, 10, 20, 25], 60)
    time = 10 * (entry // 10 + generator.integers(0, 3, 60) + (entry > 0))
    data = make_dataset(generator.random((60, 2)), survival_array(np.ones(60, bool), time), entry=entry)
    for untied in _untied(data, generator):
        assert len(np.unique(untied.y)) == 60
        assert ((untied.outcome.start[:, None] < untied.y) == (data.outcome.start[:, None] < time)).all()


@pytest.mark.parametrize(
    "method", ["crt", "cv_1se", "ebic", "ebic_refit", "stability", "cpss", "ipss", "knockoff"]
)
def test_a_gene_that_only_predicts_entry_is_not_picked(method):
    generator = np.random.default_rng(0)
    X = generator.standard_normal((400, 30))
    entry = np.exp(0.8 * X[:, 0] + 0.3 * generator.standard_normal(400))
    time = entry + generator.standard_exponential(400) * np.exp(-X[:, 1:7].sum(axis=1) / 2)
    y = survival_array(np.ones(400, bool), np.ceil(20 * time) / 20)
    settings = (
        {"fdr": 0.2} if method == "knockoff" else {"size": 7} if method in ("stability", "cpss") else {}
    )
    assert 0 in survsieve.select(X, y, method, **settings).selected
    honest = survsieve.select(X, y, method, entry=entry, **settings).selected
    assert 0 not in honest and len(set(honest) & set(range(1, 7))) >= 4


def test_a_small_study_with_larger_noise_and_most_events_makes_no_lists():
    listed = 0
    for seed in range(40):
        generator = np.random.default_rng(seed)
        small = np.arange(300) < 60
        X = generator.standard_normal((300, 40)) * np.where(small, 4, 1)[:, None]
        y = survival_array(small | (generator.random(300) < 0.1), generator.standard_exponential(300))
        listed += len(survsieve.select(X, y, strata=small).selected) > 0
    assert listed <= 8


@pytest.mark.parametrize("family", ["cox", "gaussian", "binomial"])
def test_matched_pairs(family):
    generator = np.random.default_rng(0)
    pair = np.arange(1000) // 2
    shared = generator.standard_normal(500)[pair]
    X = generator.standard_normal((1000, 60)) + 2 * shared[:, None] * (np.arange(60) == 5)
    risk = X[:, 0] + 2 * shared + generator.gumbel(size=1000)
    case = risk > risk[np.arange(1000) ^ 1]
    y = {"cox": survival_array(case, np.ones(1000) + ~case), "gaussian": risk, "binomial": case}[family]
    chosen = survsieve.select(X, y, family=family, strata=pair, adjust=shared, fdr=0.01)
    assert chosen.selected.tolist() == [0]
