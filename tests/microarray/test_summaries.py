"""RMA and fRMA against R's frozen values, literal formulas, and the truth behind simulated arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import fractional_matrix_power

import affymetrix as affy
from survsieve.errors import InputError
from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.microarray.estimators import fit_batch, fit_probe_effects, fit_single
from survsieve.microarray.frma import Frma
from survsieve.microarray.probes import Probes, log_scale, rank_probes, read_probes
from survsieve.microarray.quality import quality_table
from survsieve.microarray.rma import median_polish, rma
from survsieve.microarray.training import batch_members, train
from survsieve.microarray.vectors import read_vectors

TOY, R = read_cdf(affy.TOY_CDF), affy.toy_values()


def from_r(name):
    return np.array(R[name], float)[[R["sets"].index(probe_set) for probe_set in TOY.probe_sets]].T


@pytest.fixture(scope="module")
def toy():
    return [read_probes(affy.xda_cel(scan), "toy", TOY) for scan in affy.toy_scans()]


def test_rma_equals_affy(toy):
    assert_allclose(toy[0].ordered, np.sort(R["corrected"]), rtol=1e-9)
    assert_allclose(affy.on_stack(rma, TOY, toy), from_r("rma"), atol=1e-9)


def test_precision_of_the_file_does_not_change_the_ranks(toy):
    assert_array_equal(rank_probes(affy.toy_scans()[0].ravel()[TOY.cells]).ranks, toy[0].ranks)


def test_ties_take_the_target_at_their_average_rank():
    assert_allclose(2 ** log_scale(np.array([1, 2, 4, 30, 50, 100.0]))[[0, 4, 9]], [1, 4, 75])


@pytest.mark.parametrize(
    ("arrays", "probes"), [(1, 1), (1, 11), (2, 2), (5, 1), (7, 16), (33, 11), (130, 69)]
)
def test_median_polish_equals_the_plain_loop(arrays, probes):
    values = np.random.default_rng(arrays).standard_t(3, (arrays, 70 if arrays < 10 else 3, probes))
    for z, result in zip(values.transpose(1, 0, 2).copy(), median_polish(values).T, strict=True):
        by_array, by_probe, previous = 0, 0, 0
        for _ in range(10):
            by_probe += (step := np.median(z, axis=0))
            z -= step
            by_array += (step := np.median(z, axis=1))
            z -= step[:, None]
            if abs(previous - np.abs(z).sum()) < 0.01 * np.abs(z).sum():
                break
            previous = np.abs(z).sum()
        assert_allclose(result, by_array + np.median(by_probe), atol=1e-12)


@pytest.mark.parametrize("routine", ["model", "bioconductor"])
def test_single_arrays_equal_preprocesscore(toy, routine):
    frma = Frma(TOY, read_vectors(affy.TOY_VECTORS, TOY))
    summaries = [frma.single(probes, routine == "bioconductor") for probes in toy]
    assert_allclose([summary.expression for summary in summaries], from_r(routine), atol=1e-9)
    assert_allclose([summary.standard_error for summary in summaries], from_r(f"{routine}_se"), atol=1e-9)
    # The same for both, as Bioconductor's routine made median_se. A set of one probe has no standard error.
    gnuse = from_r("bioconductor_se")[:, TOY.sizes > 1] / frma.vectors.median_se[TOY.sizes > 1]
    assert_allclose([summary.gnuse[2] for summary in summaries], np.nanmedian(gnuse, axis=1))


def test_one_call_of_frma_on_many_arrays_differs_only_by_when_it_stops():
    assert_allclose(from_r("bioconductor"), from_r("together"), atol=1e-3)


def test_only_the_default_subtracts_the_probe_effects():
    effect, weight = np.array([[-2, -1, 0, 1, 2.0]]), np.array([[1, 0.8, 0.5, 0.2, 0.1]])
    assert_allclose(fit_single(8 + effect, effect, weight, np.array([0.2])), [[8], [0]], atol=1e-12)
    assert_allclose(fit_single(8 + effect, effect, weight, np.array([0.2]), True), [[7.076923], [0.4615385]])


@pytest.mark.parametrize(("probes", "arrays"), [(11, 6), (4, 2), (5, 1), (3, 20)])
def test_batch_estimate_equals_the_dense_formula(probes, arrays):
    rng = np.random.default_rng(probes)
    z, (within, between) = 8 + rng.standard_t(2, (5, probes, arrays)), rng.gamma(2, 0.3, (2, 5, probes))
    x = np.kron(np.ones((probes, 1)), np.eye(arrays))
    for y, sigma2, tau2, theta, error in zip(z, within, between, *fit_batch(z, within, between), strict=True):
        covariance = np.kron(np.diag(tau2), np.ones((arrays, arrays))) + np.kron(
            np.diag(sigma2), np.eye(arrays)
        )
        root = fractional_matrix_power(covariance, -0.5).real
        w, previous = np.eye(y.size), np.zeros(y.size)
        for _ in range(101):
            inverse = np.linalg.inv(x.T @ root @ w @ root @ x)
            expected = inverse @ x.T @ root @ w @ root @ y.ravel()
            e = root @ (y.ravel() - x @ expected)
            if np.linalg.norm(e - previous) < 1e-4 * np.linalg.norm(previous):
                break
            w, previous = np.diag(np.minimum(1, 1.345 * np.median(np.abs(e)) / 0.6745 / np.abs(e))), e
        assert_allclose(theta, expected, atol=1e-9)
        assert_allclose(error, np.sqrt(np.diag(inverse)), atol=1e-9)


def test_training_equals_rcmodelplm(toy):
    ours, theirs = (
        affy.on_stack(train, TOY, toy, batch_members(list("aaabbb"))),
        read_vectors(affy.TOY_VECTORS, TOY),
    )
    for name in ("target", "effect", "within", "between", "set_sd"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8)
    assert_allclose(ours.median_se, np.median(from_r("model_se"), axis=0), atol=1e-8)


def test_a_large_batch_does_not_outvote_the_others():
    y = np.array([[[1.0] * 9 + [-1], [-1.0] * 9 + [1]]])
    assert_allclose(fit_probe_effects(y, np.array([1 / 9] * 9 + [1]))[0], 0, atol=1e-12)


@pytest.mark.parametrize("batches", ["aaaa", "abcd"])
def test_batches_must_separate_the_variances(batches):
    with pytest.raises(InputError, match="two or more batches"):
        batch_members(list(batches))


def trained_on(model, probes_of, sizes):
    arrays = [probes_of(signal) for size in sizes for signal in model.batch(size)[1]]
    members = batch_members(np.repeat(np.arange(len(sizes)), sizes).astype(str))
    return Frma(model.layout, affy.on_stack(train, model.layout, arrays, members))


@pytest.fixture(scope="module")
def trained():
    model = affy.Model(affy.make_layout([11] * 500, 120, 100), np.random.default_rng(5))
    return model, trained_on(model, model.probes, [4] * 15)


def test_without_a_background_the_model_is_recovered_from_unequal_batches():
    def unscanned(signal):
        return Probes(2 * signal.argsort().argsort().astype(np.int32), 2 ** np.sort(signal), np.zeros(5))

    model = affy.Model(affy.make_layout([11] * 500, 120, 100), np.random.default_rng(6))
    sizes = np.array([1, 2, 3, 4, 5, 9] * 4)
    frma = trained_on(model, unscanned, sizes)
    means_variance = model.tau**2 + model.sigma**2 * np.mean(1 / sizes)
    for name, truth in {"effect": model.effect, "within": model.sigma**2, "between": means_variance}.items():
        assert np.corrcoef(getattr(frma.vectors, name), truth)[0, 1] > 0.85
        assert np.polyfit(truth, getattr(frma.vectors, name), 1)[0] == pytest.approx(1, abs=0.15)
    truth, signals = model.batch(10)
    error = np.array([frma.single(unscanned(signal)).expression for signal in signals]) - truth
    best = np.sqrt(np.mean(1 / np.bincount(model.set_of, 1 / (model.sigma**2 + model.tau**2))))
    assert np.sqrt(np.mean(error**2)) < 1.5 * best  # the error of least squares with the true variances


def test_frma_of_scans_follows_the_truth_and_beats_rma_by_batch(trained):
    model, frma = trained
    truths, signals = zip(*(model.batch(3) for _ in range(8)), strict=True)
    batches = [[model.probes(signal) for signal in batch] for batch in signals]
    single = [[frma.single(probes).expression for probes in batch] for batch in batches]
    together = [affy.on_stack(frma.batch, model.layout, batch)[0] for batch in batches]
    by_rma = [affy.on_stack(rma, model.layout, batch) for batch in batches]
    errors = [affy.error_sd(np.vstack(values), np.vstack(truths)) for values in (single, together, by_rma)]
    assert np.corrcoef(np.ravel(single), np.ravel(truths))[0, 1] > 0.99
    assert max(errors[:2]) < 0.8 * errors[2]


def test_bad_arrays_are_named_and_good_ones_are_not(trained):
    model, frma = trained
    signals = model.batch(10)[1]
    signals[3] += model.rng.normal(0, 0.8, signals.shape[1])
    arrays = [model.probes(signal) for signal in signals]
    arrays[5] = Probes(arrays[5].ranks, arrays[5].ordered, arrays[5].raw_box + 3)
    arrays[9] = arrays[8]
    summaries = [frma.single(probes) for probes in arrays]
    parts = (
        np.array([getattr(one, part) for one in summaries]) for part in ("expression", "raw_box", "gnuse")
    )
    table = quality_table(list("abcdefghij"), *parts).set_index("sample")
    reasons = table["outlier"][table["outlier"] != ""]
    assert list(reasons.index) == list("dfij")
    assert "high GNUSE" in reasons["d"]
    assert (reasons["f"], reasons["i"]) == ("unusual intensity", "same values as another array")
    assert table["gnuse_q50"].median() == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    ("scan", "chip", "cause"),
    [
        (np.ones((320, 320)), "Other", "its chip is Other .* set `chip: Other`"),
        (np.ones((20, 20)), "Toy", r"its chip is Toy \(20 x 20 cells\), but the CDF is for toycdf \(320"),
        (np.ones((320, 320)), "Toy", "no background can be estimated"),
        (np.full((320, 320), np.nan), "Toy", "it has missing"),
    ],
)
def test_an_unusable_array_is_named(scan, chip, cause):
    with pytest.raises(InputError, match=f"a.CEL: {cause}"):
        read_probes(affy.xda_cel(scan, chip), "a.CEL", TOY)
