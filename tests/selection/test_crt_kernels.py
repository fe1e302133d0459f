"""Each of crt's kernels against a slow, literal version of its formula."""

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from survsieve.config.simulations import Scenario
from survsieve.data.adjustment import stratum_means
from survsieve.models.refit import Refitter
from survsieve.selection.crt.conditional_test import RIVAL_DISCOUNT, RIVALS, run_tests
from survsieve.selection.crt.covariate_law import correlations, largest
from survsieve.selection.crt.distil import SHORTLIST
from survsieve.selection.crt.evidence import null_picks, reach, weigh
from survsieve.selection.crt.saddlepoint import TABLE_WIDTH, TILTS, deviates, tail_table
from survsieve.selection.crt.uneven_noise import Groups
from survsieve.selection.crt.working_model import WorkingModel
from survsieve.simulation.generate import simulate


def left(vector, regressors):
    rows = np.reshape(regressors, (-1, len(vector)))
    return vector - np.linalg.lstsq(rows.T, vector)[0] @ rows


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


@pytest.fixture(scope="module")
def tested():
    data = simulate(Scenario(n=150, p=40, q=3, spacing=10, effect=1, rho=0.7), 3, 1)[0]
    model = WorkingModel(data, np.random.default_rng(0))
    features = np.setdiff1d(np.arange(40), model.features)
    shortlists = largest(correlations(model.covariates, features)[1], SHORTLIST)
    return (
        data,
        model,
        features,
        shortlists,
        run_tests(model.covariates, features, shortlists, [model.best] * len(features)),
    )


def test_no_single_step_improves_the_searched_model(tested):
    data, model, *_ = tested
    refitter, chosen, costs = Refitter(data), set(model.features.tolist()), model._space.costs

    def score(features):
        return 2 * refitter.fit(np.array(sorted(features), int)).loss + costs[len(features)]

    assert len(chosen) >= 3 and all(score(chosen ^ {feature}) > score(chosen) for feature in range(data.p))
    fit = refitter.fit(model.features)
    np.testing.assert_allclose(model.best.wald, fit.coef / fit.standard_error, rtol=0.01)


def test_evidence_is_the_better_of_two_models_less_its_charge(tested):
    data, model, features, shortlists, tests = tested
    genes, cost = model.covariates.genes.astype(float), 2 * np.log(data.p) - RIVAL_DISCOUNT
    inside = genes[model.features]

    def z_of(feature):
        return np.sqrt(data.n) * cosine(left(genes[feature], inside), model.best.residual)

    offsets, slopes, charges = tests.lines.T
    strength = ((offsets + slopes * tests.t) ** 2 - charges).max(axis=0)
    for feature, shortlist, evidence in zip(features, shortlists, strength, strict=True):
        z, rivals = z_of(feature), []
        for k, wald in enumerate(model.best.wald):
            rest = np.delete(inside, k, axis=0)
            rho = cosine(left(genes[feature], rest), left(inside[k], rest))
            rivals.append((rho, wald, rho * wald + np.sqrt(1 - rho**2) * z, cost - wald**2))
        for other in shortlist[:RIVALS]:
            if other not in model.features:
                rho, own = cosine(left(genes[feature], inside), left(genes[other], inside)), z_of(other)
                rivals.append((rho, own, (z - rho * own) / np.sqrt(1 - rho**2), own**2 - cost))
        *_, swapped, gain = max(rivals, key=lambda one: one[0] ** 2 / (1 + np.exp((cost - one[1] ** 2) / 2)))
        assert evidence == pytest.approx(max(z**2 - max(gain, 0), swapped**2 - max(-gain, 0)), abs=1e-3)


def test_expected_null_picks_sum_each_features_chance(tested):
    _, model, features, _, tests = tested
    evidence, u = weigh(model, features, tests, np.zeros(len(features))), np.linspace(-12, 12, 48_001)

    def chance(row, level):
        strength = np.max(
            [(offset + slope * u) ** 2 - charge for offset, slope, charge in evidence.lines[row]], 0
        )
        below = u[strength < level]
        return norm.cdf(below[0]) + norm.sf(below[-1]) if len(below) else 1.0

    p_values = reach(evidence, evidence.strength)
    for row in np.argsort(-evidence.strength)[:5]:
        level = evidence.strength[row]
        assert p_values[row] == pytest.approx(chance(row, level), rel=0.01)
        expected = sum(min(chance(other, level), 0.05) for other in range(len(features)))
        assert null_picks(evidence, level[None], 0.05) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("carriers", [1, 2, 5, 20])
@pytest.mark.parametrize("outlier", [0, 8, 25])
def test_a_rare_features_tail_is_not_much_shorter_than_by_drawing(carriers, outlier):
    n, generator = 2000, np.random.default_rng(carriers)
    weights = 1 - generator.standard_exponential(n) - outlier * (np.arange(n) == 0)
    weights = (weights - weights.mean()) / weights.std() / np.sqrt(n)
    draws = (np.arange(n) < carriers) - carriers / n
    counts = generator.binomial(n, carriers / n, 100_000)
    sums = np.bincount(np.repeat(np.arange(len(counts)), counts), generator.choice(weights, counts.sum()))
    table = np.zeros((2, TABLE_WIDTH))
    tail_table(draws / draws.std(), weights, table)
    levels = np.array([0.001, 0.01, 0.05])
    for side in (-1, 1):
        values = side * np.quantile(side * sums / draws.std(), 1 - levels)
        assert (norm.sf(side * deviates(table[None], values[:, None])[:, 0]) > levels / 4).all()


def test_the_variance_ratio_is_that_of_shuffling_within_groups():
    generator = np.random.default_rng(0)
    labels = generator.permutation(np.repeat([0, 1, 2], [2, 28, 70]))
    vectors = generator.standard_normal((100, 2)) * np.array([1, 4, 1])[labels, None]
    noise, residual = (vectors - stratum_means(vectors, labels)).T
    shuffles = np.argsort(labels + generator.random((20_000, 100)), axis=1)
    variance = (noise[shuffles] @ residual[np.argsort(labels, kind="stable")]).var()
    ratio = Groups(labels).variance_ratio(noise[None], residual[None])
    assert ratio > 2
    assert ratio * (noise @ noise) * (residual @ residual) / 97 == pytest.approx(variance, rel=0.04)


def test_the_tail_table_is_the_saddlepoint_formula():
    draws, weights = np.random.default_rng(0).gamma(4, size=(2, 150))
    draws, weights = (draws - draws.mean()) / draws.std(), (weights - 4) / np.linalg.norm(weights - 4)
    table = np.zeros((2, TABLE_WIDTH))
    tail_table(draws, weights, table)

    def cumulant(tilt):
        return (logsumexp(tilt * np.outer(weights, draws), axis=1) - np.log(len(draws))).sum()

    for tilt in TILTS[2:10]:
        low, middle, high = (cumulant(tilt + step) for step in (-1e-3, 0, 1e-3))
        mean, variance = (high - low) / 2e-3, (high - 2 * middle + low) / 1e-6
        root = np.sqrt(2 * (tilt * mean - middle))
        tail = norm.sf(root + np.log(tilt * np.sqrt(variance) / root) / root)
        assert norm.sf(deviates(table[None], np.array([mean]))) == pytest.approx(tail, rel=0.02)
