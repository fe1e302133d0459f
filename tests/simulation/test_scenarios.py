import math
from dataclasses import replace

import numpy as np
import pytest

from survsieve.config.simulations import Scenario
from survsieve.io.tsv import write_rows
from survsieve.models.refit import Refitter
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.registry import parse_method
from survsieve.simulation.generate import simulate
from survsieve.simulation.replicates import fit_replicates
from survsieve.simulation.scores import COLUMNS, score_replicates
from survsieve.simulation.summary import summarize


@pytest.mark.parametrize("L", [2, 5])
def test_the_papers_design(L):
    data, truth = simulate(Scenario(n=20_000, p=260, rho=0.5, L=L), seed=1, replicate=1)
    assert truth.tolist() == [0, 50, 100, 150, 200, 250]
    assert 1 - data.event.mean() == pytest.approx(math.log((1 + L) / 2) / (L - 1), abs=0.012)
    np.testing.assert_allclose(np.corrcoef(data.X[:, 47:51].T)[2], [0.25, 0.5, 1, 0], atol=0.025)
    assert np.abs(data.X.std(axis=0) - 1).max() < 0.03


def test_data_depend_on_values_and_replicate_only():
    def first(replicate=1, **keys):
        return simulate(Scenario(n=10, **keys), 1, replicate)[0].y[0]

    assert first(rho=0) == first(rho=0.0, p=1000, L=3) == first()
    assert len({first(), first(2), first(L=4)}) == 3


def test_a_failed_replicate_is_recorded():
    fits = fit_replicates(Scenario(n=8, p=20, q=0), [CvFit()], 1, [1])
    (row,) = score_replicates(fits["cv"], fits["truth"], parse_method("cv"))
    assert "needs at least 10 events" in row[-1]


def test_summary_counts_empty_lists_as_zero_and_leaves_failures_out(tmp_path):
    rows = [(1, 0, 0, 4, 96, "ok"), (2, 2, 6, 2, 90, "ok"), (3, "", "", "", "", "too few events")]
    write_rows(tmp_path / "cv.tsv", COLUMNS, rows)
    summary = summarize(tmp_path / "cv.tsv")
    expected = {"fdr": 0.375, "fdr_se": 0.375, "psr": 0.25, "tnr": 93 / 96, "replicates": 2, "failed": 1}
    assert {key: summary[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("distinct_times", [None, 40])
def test_the_feature_behind_entry_is_null_unless_entry_is_ignored(distinct_times):
    keys = {"coefficients": [0.5], "distinct_times": distinct_times, "ties": "efron"}
    data, _ = simulate(Scenario(n=4000, p=6, entry=0.8, **keys), 1, 1)
    assert (data.outcome.entry > 0).mean() == pytest.approx(0.8, abs=0.03)
    honoured, ignored = (
        Refitter(replace(data, outcome=replace(data.outcome, entry=entry))).fit(np.array([0, 5]))
        for entry in (data.outcome.entry, None)
    )
    assert abs(honoured.coef[1]) < 3 * honoured.standard_error[1]
    if not distinct_times:  # coarse times shrink a true effect
        assert abs(honoured.coef[0] - 0.5) < 3 * honoured.standard_error[0]
    assert ignored.coef[1] < -10 * ignored.standard_error[1]


def test_the_competing_cause_has_features_of_its_own():
    data, _ = simulate(Scenario(n=4000, p=6, coefficients=[0.5], competing=0.3), 1, 1)
    assert data.outcome.competing.mean() == pytest.approx(0.3, abs=0.001)
    other = replace(data, outcome=replace(data.outcome, event=data.outcome.competing, competing=None))
    for cause, effects in ((data, [0.5, 0, 0, 0, 0, 0]), (other, [0, 0, 1, 1, 1, 0])):
        refit = Refitter(cause).fit(np.arange(6))
        assert (np.abs(refit.coef - effects) < 3.5 * refit.standard_error).all()


def test_rare_features_have_few_carriers():
    X = simulate(Scenario(n=400, p=300, rare=0.4), 1, 1)[0].X
    carriers = X[:, np.isin(X, [0, 1]).all(axis=0)].sum(axis=0)
    assert len(carriers) == 120 and carriers.min() >= 2 and carriers.max() <= 20
