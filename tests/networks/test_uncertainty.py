import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import survsieve
from benchmarks.network_coverage import coverage, linked_series
from survsieve import InputError
from survsieve.networks import clustering_test, compare_groups, correlation_interval, effective_sample_size
from survsieve.networks.estimators.correlation import conditional, marginal
from survsieve.networks.inference.clustering import mean_clustering, null_covariance
from survsieve.networks.recovery import simulate_graph
from survsieve.networks.result import upper


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def test_intervals_and_tests_match_scipy(rng):
    X = linked_series(rng, 40, 0, 4, 0.5)
    pairs = survsieve.network(X, "pearson", confidence=0.9).pairs
    expected = stats.pearsonr(X[:, 0], X[:, 1])
    found = pairs.loc[0, ["weight", "p_value", "low", "high"]].tolist()
    assert found == pytest.approx([*expected, *expected.confidence_interval(0.9)])
    assert pairs["edge"].tolist() == (stats.false_discovery_control(pairs["p_value"]) <= 0.05).tolist()


def test_a_partial_or_adjusted_test_is_the_t_test_of_a_regression(rng):
    X = simulate_graph("chain", 25, 5, 0.6, rng)[0]
    design = np.column_stack([X[:, 1:], np.ones(25)])
    coef, (rss,), *_ = np.linalg.lstsq(design, X[:, 0])
    t = coef[0] / np.sqrt(rss / 20 * np.linalg.inv(design.T @ design)[0, 0])
    for fit in (survsieve.network(X, "partial"), survsieve.network(X[:, :2], "pearson", adjust=X[:, 2:])):
        assert fit.pairs["p_value"][0] == pytest.approx(2 * stats.t.sf(abs(t), 20))


def test_halving_an_interval_takes_four_times_the_samples():
    low, high = correlation_interval(0.3, [30, 250, 1000])
    assert low[0] < 0 < high[0]
    assert (high - low)[1:] == pytest.approx([0.226, 0.113], abs=0.001)


@pytest.mark.parametrize(
    ("length", "memory", "p", "measure"),
    [(30, 0, 20, marginal), (30, 0, 10, conditional), (400, 0.8, 6, marginal), (400, 0.8, 4, conditional)],
)
def test_intervals_cover_at_95_percent(rng, length, memory, p, measure):
    (corrected, naive), _ = coverage(rng, length, memory, p, measure, 0.5, 2400 // p)
    assert corrected == pytest.approx(0.95, abs=0.02)  # three standard errors over 1,200 intervals
    assert naive < 0.75 if memory else naive == pytest.approx(0.95, abs=0.02)


def test_effective_size_matches_the_formula_for_two_autoregressions(rng):
    sizes = upper(effective_sample_size(linked_series(rng, 20_000, 0.7, 4, 0.5)))
    assert sizes == pytest.approx(20_000 * (1 - 0.49) / (1 + 0.49), rel=0.08)


@pytest.mark.parametrize(
    "name", ["pearson", "partial", "shrinkage", "mi_binned", "glasso", "neighbourhood_or"]
)
def test_unlinked_series_gain_edges_unless_declared_autocorrelated(rng, name):
    tables = [linked_series(rng, 400, 0.9, 8, 0) for _ in range(4)]
    naive, aware = (
        sum(len(survsieve.network(X, name, autocorrelated=serial).edges) for X in tables)
        for serial in (False, True)
    )
    assert naive > 15
    assert aware < naive / 4


@pytest.mark.parametrize("name", ["shrinkage", "mi_binned", "mi_knn"])
def test_permutation_p_values_are_uniform_on_noise(rng, name):
    p_values = survsieve.network(rng.standard_normal((40, 40)), name, fdr=0.5).pairs["p_value"]
    assert (p_values <= 0.1).mean() == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("name", ["partial", "glasso", "aracne"])
def test_true_edges_are_the_stable_ones(rng, name):
    X, truth = simulate_graph("chain", 150, 4, 0.7, rng)
    pairs = survsieve.network(X, name, bootstrap=10, seed=2).pairs
    assert pairs["stability"][upper(truth)].mean() > max(0.85, pairs["stability"][~upper(truth)].mean())
    assert pairs["bootstrap_low"][upper(truth)].mean() > pairs["bootstrap_high"][~upper(truth)].mean()


def test_bootstrap_intervals_are_seeded_and_near_fishers_also_on_series(rng):
    for memory in (0, 0.8):
        X = linked_series(rng, 2000, memory, 2, 0.5)
        first, again = (
            survsieve.network(X, "pearson", bootstrap=200, autocorrelated=memory > 0) for _ in range(2)
        )
        pd.testing.assert_frame_equal(first.pairs, again.pairs)
        pair = first.pairs.iloc[0]
        assert pair.bootstrap_high - pair.bootstrap_low == pytest.approx(pair.high - pair.low, rel=0.25)


def test_independent_groups_are_compared_by_fishers_z(rng):
    first, second = linked_series(rng, 80, 0, 2, 0.7), linked_series(rng, 50, 0, 2, 0)
    row = compare_groups(np.vstack([first, second + 9]), ["a"] * 80 + ["b"] * 50).iloc[0]
    r = [np.corrcoef(part.T)[0, 1] for part in (first, second)]
    z = (np.arctanh(r[0]) - np.arctanh(r[1])) / np.sqrt(1 / 77 + 1 / 47)
    assert [row.r_a, row.r_b, row.p_value] == pytest.approx([*r, 2 * stats.norm.sf(abs(z))])


@pytest.mark.parametrize("paired", [False, True])
def test_subjects_are_compared_by_one_z_each(rng, paired):
    series = [linked_series(rng, 60, 0.5, 2, rho) for rho in rng.uniform(0, 0.8, 10)]
    z = np.arctanh([np.corrcoef(one.T)[0, 1] for one in series])
    subjects = np.repeat(np.arange(10) % (5 if paired else 10), 60)
    row = compare_groups(np.vstack(series), np.repeat(["a", "b"], 300), subjects=subjects).iloc[0]
    expected = stats.ttest_rel(z[:5], z[5:]) if paired else stats.ttest_ind(z[:5], z[5:], equal_var=False)
    assert [row.p_value, row.low, row.high] == pytest.approx(
        [expected.pvalue, *expected.confidence_interval()]
    )


def test_pooling_subjects_rows_invents_differences(rng):
    series = [linked_series(rng, 200, 0, 20, rng.uniform(-0.6, 0.6, 10)) for _ in range(16)]
    X, groups = np.vstack(series), np.repeat([0, 1], 1600)
    assert (compare_groups(X, groups)["q_value"] < 0.05).sum() >= 3
    assert (compare_groups(X, groups, subjects=np.repeat(np.arange(16), 200))["q_value"] < 0.05).sum() == 0


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        (np.arange(40) % 3, {}, "two groups; there are 3"),
        (np.arange(40) < 3, {}, "in group True: a network needs at least 5"),
        ([None] + ["a"] * 39, {}, "missing value in row 0"),
        ([0, 1], {}, "one label for each of the 40 rows"),
        (np.arange(40) < 20, {"estimator": "glasso"}, "pearson or partial"),
        (np.arange(40) < 20, {"subjects": np.arange(40) // 8}, "subject 2 is in both groups"),
        (np.arange(40) < 20, {"subjects": np.arange(40) // 20}, "at least two subjects"),
    ],
)
def test_comparisons_that_cannot_be_made(rng, groups, options, message):
    with pytest.raises(InputError, match=message):
        compare_groups(rng.standard_normal((40, 3)), groups, **options)


def test_the_clustering_coefficient_matches_networkx(rng):
    correlation = np.corrcoef(rng.standard_normal((12, 20)))
    strength = np.abs(correlation) - np.eye(12)
    graph = nx.from_numpy_array(np.triu(strength >= np.sort(upper(strength))[-20]))
    assert mean_clustering(correlation, 20) == pytest.approx(nx.average_clustering(graph))


def test_null_matrices_have_the_asked_moments(rng):
    covariance = null_covariance(1000, 0.2, 0.03, rng)
    moments = [upper(covariance).mean(), upper(covariance).var(), np.diag(covariance).mean()]
    assert moments == pytest.approx([0.2, 0.03, 1], rel=0.06)


def test_noise_beats_a_random_graph_but_only_modules_beat_the_null(rng):
    noise = [clustering_test(rng.standard_normal((10, 50)), draws=39) for _ in range(20)]
    assert all(test.observed > 1.5 * test.random_graph for test in noise)
    assert sum(test.p_value <= 0.05 for test in noise) <= 3
    modules = np.repeat(rng.standard_normal((100, 10)), 5, axis=1) + rng.standard_normal((100, 50))
    assert clustering_test(modules, draws=99).p_value == 0.01
