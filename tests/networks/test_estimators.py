import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.covariance import LedoitWolf, graphical_lasso
from sklearn.feature_selection import mutual_info_regression
from sklearn.linear_model import Lasso
from sklearn.metrics import mutual_info_score

import survsieve
from reference.networks import gene_tables
from survsieve import InputError
from survsieve.config.networks import ESTIMATORS
from survsieve.networks.estimators.glasso import precision_path
from survsieve.networks.estimators.information import knn_information, survives_triangles
from survsieve.networks.recovery import simulate_graph
from survsieve.networks.result import partial_correlations, upper

pytestmark = pytest.mark.filterwarnings("ignore:The chosen network is dense")
PEERS = json.loads((Path(__file__).parents[1] / "reference" / "networks.json").read_text())


@pytest.fixture(scope="module", params=list(PEERS))
def peer(request):
    """A table, and what qgraph and corpcor make of it."""
    if request.param == "ptsd":
        return pd.read_csv(
            request.getfixturevalue("shared_data") / "networks" / "ptsd.csv", index_col=0
        ), PEERS["ptsd"]
    return gene_tables()[request.param], PEERS[request.param]


def graph_data(graph, n, p, seed=0):
    return simulate_graph(graph, n, p, 0.6, np.random.default_rng(seed))


def mixed(n, p, seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, p)) @ (
        np.eye(p) + rng.standard_normal((p, p)) * (rng.random((p, p)) < 0.2)
    )


@pytest.mark.parametrize(
    ("run", "tolerance"), [("glasso", 2e-4), ("glasso_tight", 1e-6), ("glasso_threshold", 1e-6)]
)
def test_glasso_matches_qgraph(peer, run, tolerance):
    table, answers = peer
    fit = survsieve.network(table, "glasso", threshold=run == "glasso_threshold")
    assert fit.settled["lambda"] == pytest.approx(answers[run]["lambda"], rel=1e-8)
    np.testing.assert_allclose(upper(fit.weights), answers[run]["weights"], atol=tolerance)
    np.testing.assert_array_equal(upper(fit.adjacency), np.array(answers[run]["weights"]) != 0)


def test_shrinkage_matches_corpcor(peer):
    table, answers = peer[0], peer[1]["shrinkage"]
    fit = survsieve.network(table, "shrinkage", fdr=None)
    assert fit.settled == pytest.approx({key: answers[key] for key in ("shrinkage", "variance_shrinkage")})
    np.testing.assert_allclose(upper(fit.weights), answers["weights"], atol=1e-9)
    np.testing.assert_allclose(fit.covariance[0], answers["first_row"], atol=1e-8)


def test_ledoit_wolf_and_a_fixed_glasso_match_scikit_learn():
    X = mixed(60, 10, 1)
    expected = partial_correlations(LedoitWolf().fit(stats.zscore(X)).precision_)
    np.testing.assert_allclose(upper(survsieve.network(X, "ledoit_wolf").weights), expected, atol=1e-10)
    expected = partial_correlations(graphical_lasso(np.corrcoef(X.T), 0.15, tol=1e-9, enet_tol=1e-11)[1])
    np.testing.assert_allclose(upper(survsieve.network(X, penalty=0.15).weights), expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_the_glasso_path_is_optimal_even_with_copies_and_few_samples(seed):
    X = mixed((8, 80)[seed % 2], 14, seed)
    X[:, 1] = X[:, 0] if seed < 4 else X[:, 1]
    correlation, lambdas = np.corrcoef(X.T), np.geomspace(1, 0.01, 12 if seed % 3 else 2)
    for penalty, precision in zip(lambdas, precision_path(correlation, lambdas), strict=True):
        gap, entries = upper(np.linalg.inv(precision) - correlation), upper(precision)
        assert np.abs(gap).max() < penalty + 1e-4
        np.testing.assert_allclose(gap[entries != 0], penalty * np.sign(entries[entries != 0]), atol=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_cutting_the_glasso_path_short_keeps_the_choice(seed, monkeypatch):
    X = mixed(60, 20, seed)
    short = survsieve.network(X).settled
    monkeypatch.setattr("survsieve.networks.estimators.glasso.EDGES_THAT_STAY", -np.inf)
    monkeypatch.setattr("survsieve.networks.estimators.glasso.DOUBTFUL_EDGES", np.inf)
    assert survsieve.network(X).settled == short


def test_neighbourhoods_are_those_of_scikit_learns_lasso():
    Z = stats.zscore(mixed(80, 10, 2))
    chosen = np.array(
        [
            np.insert(Lasso(0.1, tol=1e-10).fit(np.delete(Z, j, 1), Z[:, j]).coef_ != 0, j, False)
            for j in range(10)
        ]
    )
    assert (chosen != chosen.T).any()
    for name, expected in (("neighbourhood_and", chosen & chosen.T), ("neighbourhood_or", chosen | chosen.T)):
        np.testing.assert_array_equal(survsieve.network(Z, name, penalty=0.1).adjacency, expected)


def test_neighbourhood_weights_estimate_partial_correlations():
    X, truth = graph_data("hub", 4000, 6)
    fit = survsieve.network(X, "neighbourhood_and")
    np.testing.assert_array_equal(fit.adjacency, truth)
    np.testing.assert_allclose(fit.weights, survsieve.network(X, "partial").weights, atol=0.06)


@pytest.mark.parametrize("k", [1, 3, 7])
def test_knn_information_matches_scikit_learn(k):
    X = mixed(150, 4, k)
    X[:, 3] += X[:, 0] ** 2
    expected = mutual_info_regression(X[:, 1:], X[:, 0], n_neighbors=k, random_state=0)
    np.testing.assert_allclose(
        survsieve.network(X, "mi_knn", k=k, fdr=None).weights[0, 1:], expected, atol=1e-10
    )


@pytest.mark.parametrize("n", [5, 8, 33, 64])
def test_knn_information_matches_the_definition(n):
    Z = np.random.default_rng(n).standard_normal((n, 1)) + 0.1 * mixed(n, 2, n + 1)
    gaps = np.abs(Z[:, None] - Z)
    radius = np.sort(gaps.max(axis=2), axis=1)[:, 2]
    counts = (gaps < radius[:, None, None]).sum(axis=1)
    expected = special.digamma(2) + special.digamma(n) - special.digamma(counts).sum(axis=1).mean()
    assert knn_information(Z, 2)[0] == pytest.approx(expected)


@pytest.mark.parametrize("rho", [0.3, 0.6, 0.9])
def test_knn_information_matches_the_gaussian_closed_form(rho):
    X = np.random.default_rng(1).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 20_000)
    found = survsieve.network(X, "mi_knn", fdr=None).weights[0, 1]
    assert found == pytest.approx(-np.log(1 - rho**2) / 2, abs=0.02)


def test_binned_information_matches_scikit_learn():
    X = mixed(120, 3, 4)
    codes = [pd.qcut(column, 4, labels=False) for column in X.T]
    expected = [mutual_info_score(codes[i], codes[j]) for i, j in ((0, 1), (0, 2), (1, 2))]
    np.testing.assert_allclose(upper(survsieve.network(X, "mi_binned", bins=4).weights), expected)


@pytest.mark.parametrize("name", ["mi_binned", "mi_knn", "aracne"])
def test_information_finds_a_parabola_that_correlation_misses(name):
    x = np.linspace(-1, 1, 200)
    X = np.column_stack([x, x**2 + 0.05 * np.random.default_rng(0).standard_normal(200)])
    assert survsieve.network(X, name).adjacency[0, 1]
    assert not survsieve.network(X, "pearson").adjacency[0, 1]


def test_aracne_judges_every_triangle_before_it_deletes():
    information = np.array([[0, 9, 5, 2], [9, 0, 8, 0], [5, 8, 0, 7], [2, 0, 7, 0]], float)
    # 0-3 loses to the way through 2, although 0-2 itself goes.
    assert upper(survives_triangles(information, 0.15)).tolist() == [True, False, False, True, False, True]
    assert survives_triangles(information, 0.4)[0, 2]
    X, truth = graph_data("chain", 1000, 3)
    assert survsieve.network(X, "mi_binned").adjacency[0, 2]
    np.testing.assert_array_equal(survsieve.network(X, "aracne").adjacency, truth)


def test_partial_correlation_removes_a_chains_indirect_edge_and_creates_a_colliders():
    chain, collider = graph_data("chain", 2000, 3)[0], graph_data("collider", 2000, 3)[0]
    ends = [survsieve.network(chain, name).pairs.iloc[1] for name in ("pearson", "partial")]
    assert [pair.edge for pair in ends] == [True, False]
    assert [pair.weight for pair in ends] == pytest.approx([0.36, 0], abs=0.06)
    parents = [survsieve.network(collider, name).pairs.iloc[0] for name in ("pearson", "partial")]
    assert [pair.edge for pair in parents] == [False, True]
    assert [pair.weight for pair in parents] == pytest.approx([0, -0.36 / 0.64], abs=0.06)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_estimator_ignores_units_and_batches_and_takes_one_feature(name):
    X, batch = graph_data("chain", 120, 4)[0], np.arange(120) % 2
    fit = survsieve.network(X, name, strata=batch)
    moved = survsieve.network(X * [1, 1e6, 1e-6, 3] + 5 * batch[:, None], name, strata=batch)
    np.testing.assert_allclose(moved.weights, fit.weights, atol=1e-6)
    np.testing.assert_array_equal(fit.weights, fit.weights.T)
    assert len(fit.edges) == fit.adjacency.sum() / 2 == fit.to_networkx().number_of_edges() > 0
    alone = survsieve.network(X[:, :1], name, bootstrap=5)
    assert alone.weights.tolist() == [[0]]
    assert alone.edges.empty


@pytest.mark.parametrize("name", sorted(set(ESTIMATORS) - {"partial"}))
def test_copies_ties_and_few_samples_give_finite_weights(name):
    X = mixed(8, 10, 3)
    X[:, 1], X[:, 2] = X[:, 0], np.arange(8) == 0
    pairs = survsieve.network(X, name, bootstrap=3, autocorrelated=True).pairs
    assert np.isfinite(pairs.select_dtypes("number")).all(axis=None)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (mixed(10, 10, 0), {"estimator": "partial"}, "needs at least 12 samples.*use shrinkage or glasso"),
        (mixed(30, 2, 0)[:, [0, 1, 1]], {"estimator": "partial"}, "a copy or a combination"),
        (mixed(13, 10, 0), {"estimator": "partial", "bootstrap": 5}, "the bootstrap failed"),
        (mixed(30, 2, 0), {"estimator": "spearman"}, "the estimators are pearson"),
        (mixed(30, 2, 0), {"fdr": 0.1}, "glasso has no setting fdr"),
        (mixed(30, 2, 0), {"estimator": "mi_knn", "k": 30}, "more than 30 samples"),
        (mixed(4, 2, 0), {}, "at least 5 samples"),
        (mixed(9, 501, 0), {}, "glasso takes at most 500 features"),
        (mixed(9, 500, 0), {"bootstrap": 1000}, "bootstrap can be at most 400"),
        (mixed(9, 2, 0) * [1, 0] + 0.1, {}, "feature 1 is constant"),
        (mixed(9, 2, 0), {"adjust": mixed(9, 2, 0)[:, 0]}, "feature 0 is constant once"),
        (mixed(9, 2, 0) * [1, np.nan], {}, "missing"),
        (pd.DataFrame(mixed(9, 2, 0), columns=["a", "a"]), {}, "two features are named a"),
    ],
)
def test_refusals_name_their_cause(X, options, message):
    with pytest.raises(InputError, match=message):
        survsieve.network(X, **options)
