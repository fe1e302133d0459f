import json
from pathlib import Path

import numpy as np
import pytest

import survsieve
from cox_examples import FROZEN, frozen_data, literal_cox, survival_data, worst_violation
from survsieve.data import make_dataset, survival_array
from survsieve.models.likelihoods.likelihood import losses, make_likelihood, row_order
from survsieve.models.refit import Refitter
from survsieve.models.solver.batch import tally_selections
from survsieve.models.solver.problem import LASSO, Design
from survsieve.selection.cv.fit import cross_validate
from survsieve.selection.cv.settings import CvFit

START_STOP = json.loads((Path(__file__).parents[1] / "reference" / "entry.json").read_text())
CASES = {
    "plain": ("time", {}),
    "breslow": ("tied", {}),
    "efron": ("tied", {"ties": "efron"}),
    "strata": ("tied", {"strata": FROZEN["strata"]}),
}


def late_entry(seed, n=60, p=80):
    """Odd seeds have tied times, with entries at those very times; every third has short windows of risk."""
    generator = np.random.default_rng(seed)
    X, y = survival_data(seed, n, p, distinct_times=10 * (seed % 2))
    entry = y["time"] * generator.uniform(0.7 * (seed % 3 == 0), 1, n)
    entry = np.floor(entry) if seed % 2 else entry
    strata = generator.integers(1 + seed % 4, size=n)
    return X, y, {"entry": entry, "strata": strata, "ties": ("breslow", "efron")[seed // 2 % 2]}


@pytest.mark.parametrize("case", CASES)
def test_path_matches_glmnet(case):
    (time, options), expected = CASES[case], START_STOP["paths"][case]
    entry = START_STOP["entry"][time]
    fit = survsieve.path(*frozen_data(time), expected["lambdas"], entry=entry, tolerance=1e-9, **options)
    np.testing.assert_allclose(fit.coef, expected["coef"], atol=1e-4)


@pytest.mark.parametrize("case", START_STOP["refits"])
def test_refit_matches_coxph(case):
    strata, entry = FROZEN["strata"] if case.endswith("strata") else None, START_STOP["entry"]["tied"]
    data = make_dataset(*frozen_data("tied"), strata=strata, ties=case.split("_")[0], entry=entry)
    refit, expected = Refitter(data).fit(np.array([0, 9, 19, 29])), START_STOP["refits"][case]
    assert refit.converged
    np.testing.assert_allclose(refit.coef, expected["coef"], atol=1e-7)
    np.testing.assert_allclose(refit.standard_error, expected["se"], rtol=1e-6)
    assert -refit.loss == pytest.approx(expected["loglik"], abs=1e-7)


def test_cross_validation_matches_glmnet():
    data, expected = make_dataset(*frozen_data(), entry=START_STOP["entry"]["time"]), START_STOP["cv"]
    fit = cross_validate(
        data, CvFit(full_grid=True), np.array(FROZEN["folds"]), np.array(expected["lambdas"])
    )
    np.testing.assert_allclose(fit.deviance * fit.units / data.n, expected["cvm"], rtol=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_every_point_is_optimal(seed):
    X, y, options = late_entry(seed, p=(5, 80, 300)[seed // 4])
    fit = survsieve.path(X, y, n_lambdas=20, lambda_min_ratio=0.02, **options)
    assert fit.converged.all()
    assert worst_violation(fit, X, y, **options) < 1e-4


@pytest.mark.parametrize("seed", range(12))
def test_huge_risks_outside_a_risk_set_cost_it_no_digits(seed):
    X, y, options = late_entry(seed)
    data = make_dataset(X, y, **options)
    rows, predictor = row_order(data), X[:, 5] * (3, 15, 60)[seed // 4]
    loss, residual = losses(make_likelihood(data, rows), predictor[None, rows])
    expected = literal_cox(predictor, y, options["strata"], options["ties"], data.outcome.start)
    assert loss[0] == pytest.approx(expected[0], rel=1e-10)
    np.testing.assert_allclose(residual[0], expected[1][rows], atol=1e-9)


@pytest.mark.parametrize("ties", ["breslow", "efron"])
def test_splitting_each_follow_up_in_two_changes_no_refit(ties):
    X, y = survival_data(3, p=4, distinct_times=9)
    time = y["time"] + 1.0
    cut = np.maximum(time // 2, 0.5)
    halves = survival_array(np.r_[np.zeros(60, bool), y["event"]], np.r_[cut, time])
    split = make_dataset(np.vstack([X, X]), halves, ties=ties, entry=np.r_[np.zeros(60), cut])
    first, second = (Refitter(data).fit(np.arange(4)) for data in (make_dataset(X, y, ties=ties), split))
    np.testing.assert_allclose([first.coef, first.standard_error], [second.coef, second.standard_error])


def test_batched_subsamples_equal_separate_fits():
    X, y, options = late_entry(7)
    data, lambdas = make_dataset(X, y, **options), np.array([0.2, 0.1, 0.08])
    members = np.argsort(np.random.default_rng(0).random((20, 60))) < 30
    tally = tally_selections(Design(data), members, iter([LASSO] * 20), lambdas)
    alone = sum(Design(data.take(rows)).problem().solve(lambdas).coef != 0 for rows in members)
    assert np.abs(tally.counts.T - alone).sum() <= 2 and alone.sum() > 100
