import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm

import survsieve
from survsieve.config.simulations import Scenario
from survsieve.data import survival_array
from survsieve.selection.crt.conditional_test import run_tests
from survsieve.selection.crt.covariate_law import correlations, largest
from survsieve.selection.crt.distil import SHORTLIST
from survsieve.selection.crt.saddlepoint import TABLE_WIDTH, deviates, tail_table
from survsieve.selection.crt.working_model import WorkingModel
from survsieve.selection.registry import parse_method
from survsieve.selection.run import choose, run_fit
from survsieve.simulation.generate import simulate

FAMILIES = ("cox", "gaussian", "binomial")


def outcome(predictor, family, generator):
    if family == "gaussian":
        return predictor + generator.standard_normal(len(predictor))
    if family == "binomial":
        return 1.5 * predictor + generator.logistic(size=len(predictor)) > 0
    time = generator.standard_exponential(len(predictor)) * np.exp(-predictor)
    return survival_array(generator.random(len(predictor)) < 0.8, time)


def example(family="cox", n=200, p=150, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n, p))
    return X, outcome(1.2 * (X[:, 0] - X[:, min(7, p - 1)] * (p > 1)), family, generator), generator


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("p", [8, 150])
def test_finds_the_signals_and_their_directions(family, p):
    X, y, _ = example(family, p=p)
    table = survsieve.select(X, y, family=family, fdr=0.01).table
    assert dict(zip(table["feature"], table["direction"], strict=True)) == {0: 1, 7: -1}
    assert table["q_value"].is_monotonic_increasing


@pytest.mark.parametrize("family", FAMILIES)
def test_scale_location_and_order_change_nothing(family):
    X, y, generator = example(family)
    rows, columns = generator.permutation(len(X)), generator.permutation(X.shape[1])
    moved = ((X + 50) * 10.0 ** generator.uniform(-8, 8, X.shape[1]))[rows][:, columns]
    before = survsieve.select(X, y, family=family, fdr=0.6).table
    after = survsieve.select(moved, y[rows], family=family, fdr=0.6).table
    assert columns[after["feature"]].tolist() == before["feature"].tolist()
    np.testing.assert_allclose(after["q_value"], before["q_value"], rtol=0.02, atol=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("role", ["adjust", "strata"])
def test_a_recorded_confounder_is_not_credited_to_its_marker(family, role):
    X, _, generator = example()
    site = np.arange(len(X)) % 2
    X[:, 3] += 4 * site
    y = outcome(2.5 * (site - 0.5) + X[:, 0], family, generator)
    assert 3 in survsieve.select(X, y, family=family).selected
    assert survsieve.select(X, y, family=family, fdr=0.02, **{role: site}).selected.tolist() == [0]


@pytest.mark.parametrize("noise", [0.0, 0.02])
def test_near_copies_are_reported_as_a_group(noise):
    X, y, generator = example()
    X[:, 1:3] = X[:, :1] + noise * generator.standard_normal((len(X), 2))
    result = survsieve.select(pd.DataFrame(X).add_prefix("g"), y, fdr=0.02)
    assert result.selected.tolist() == [7]
    assert [sorted(group) for group in result.groups["features"]] == [["g0", "g1", "g2"]]
    assert result.groups["direction"].tolist() == [1]


def test_degenerate_data_end_cleanly():
    X, y, _ = example()
    assert survsieve.select(np.ones_like(X), y).selected.size == 0
    assert survsieve.select(*example(p=1)[:2]).selected.tolist() == [0]
    assert survsieve.select(X, y, adjust=X[:, [0, 0]], fdr=0.01).selected.tolist() == [7]
    assert survsieve.select(X, 1e9 * (X[:, 0] + X[:, 1]), family="gaussian").selected.tolist() == [0, 1]
    assert 0 in survsieve.select(X, X[:, 0] > 0, family="binomial").selected
    assert 0 in survsieve.select(X, y, adjust=~y["event"] & (X[:, 9] > 1)).selected
    assert survsieve.select(X[:8], survival_array(np.ones(8, bool), y["time"][:8])).selected.size == 0
    assert survsieve.select(X, y, strata=np.arange(len(X))).selected.size == 0
    assert survsieve.select(np.tile(X[:, :1], 60), y).selected.size == 0
    with pytest.raises(survsieve.InputError, match="at least 5 events"):
        survsieve.select(X, survival_array(np.arange(len(X)) < 4, y["time"]))


def test_targets_share_one_fit():
    assert parse_method({"method": "crt", "fdr": 0.05}).fit == parse_method("crt").fit


@pytest.mark.parametrize(
    ("settings", "least_power"),
    [
        ({"q": 0}, 0.0),
        ({"distinct_times": 4}, 0.6),
        ({"design": "factors", "factor_effect": 1, "batch": 1.5, "tail_df": 3}, 0.5),
    ],
)
def test_error_and_power_over_replicates(settings, least_power):
    scenario = Scenario(**{"n": 150, "p": 200, "q": 4, "effect": 0.9, "rho": 0.5} | settings)
    method, false_shares, powers = parse_method("crt"), [], []
    for replicate in range(80):
        data, truth = simulate(scenario, 3, replicate)
        right = np.isin(choose(run_fit(data, method.fit, 3), method).selected, truth)
        false_shares.append((~right).sum() / max(len(right), 1))
        powers.append(right.sum() / 4)
    assert np.mean(false_shares) <= 0.1 + 2 * np.std(false_shares) / np.sqrt(80)
    assert np.mean(powers) >= least_power


def test_genes_and_groups_together_are_one_look_at_noise():
    """Every feature has a near copy here, so the pooled look is that of the groups alone."""
    listed = 0
    for seed in range(40):
        X, y, generator = example(n=100, p=60, seed=seed)
        X = np.hstack([X, X + 0.4 * generator.standard_normal(X.shape)])
        fit = survsieve.select(X, generator.permutation(y)).fit
        listed += len(fit.q_value) > 0
        assert fit.q_value.min(initial=1) >= fit.group_q_value.min(initial=1)
    assert listed > 10


@pytest.mark.parametrize("settings", [{"rho": 0.9}, {"design": "factors", "rho": 0.6, "factor_effect": 1}])
def test_distilling_equals_literal_forward_selection(settings):
    data = simulate(Scenario(n=120, p=200, q=3, effect=1, **settings), 3, 1)[0]
    model = WorkingModel(data, np.random.default_rng(0))
    law, genes = model.covariates, model.covariates.genes.astype(float)
    assert len(law.factors)

    def left(vector, regressors):
        return vector - np.linalg.lstsq(np.transpose(regressors), vector)[0] @ np.array(regressors)

    for feature in np.setdiff1d(np.arange(0, 200, 13), model.features):
        shortlists = largest(correlations(law, np.array([feature]))[1], SHORTLIST)
        shortlist = genes[shortlists[0]]
        own_share = np.outer(law.loadings[feature] / law.variances, genes[feature])
        regressors = [*genes[model.features], *(law.factors - own_share)]
        while True:
            freedom, before = law.freedom - len(regressors), np.square(left(genes[feature], regressors)).sum()
            after = [np.square(left(genes[feature], [*regressors, other])).sum() for other in shortlist]
            if freedom * np.log(before / min(after)) <= law.entry_cost:
                break
            regressors.append(shortlist[np.argmin(after)])
        tests = run_tests(law, np.array([feature]), shortlists, [model.best])
        noise, cleared = (left(vector, regressors) for vector in (genes[feature], model.best.residual))
        noise, cleared = noise / np.linalg.norm(noise), cleared / np.linalg.norm(cleared)
        np.testing.assert_allclose(tests.noise[0], np.sqrt(data.n) * noise, atol=1e-6)
        np.testing.assert_allclose(tests.residual[0], cleared, atol=1e-7)
        assert tests.t[0] == pytest.approx(np.sqrt(freedom) * noise @ cleared, abs=1e-6)


def test_saddlepoint_follows_a_skewed_tail_that_the_normal_misses():
    n, share, count = 200, 0.05, 24
    draws = ((np.arange(n) < share * n) - share) / np.sqrt(share * (1 - share))
    value = (count - 0.5 - n * share) / np.sqrt(n * share * (1 - share))
    exact = binom.sf(count - 1, n, share)
    table = np.zeros((2, TABLE_WIDTH))
    tail_table(draws, np.full(n, n**-0.5), table)
    assert norm.sf(deviates(table[None], np.array([value]))) == pytest.approx(exact, rel=0.15)
    assert norm.sf(value) < exact / 5
