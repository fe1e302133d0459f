import math

import numpy as np
import pytest

from survsieve.config.simulations import Scenario
from survsieve.io.tsv import write_rows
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
