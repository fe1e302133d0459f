import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.data import make_dataset, survival_array
from survsieve.report.figures.validation import curves_figure

R = json.loads((Path(__file__).parents[1] / "reference" / "incidence.json").read_text())
TABLE, TIMES = pd.DataFrame(R["data"]), R["times"]
Y = survival_array(TABLE["cause"] == 1, TABLE["time"])
LATE = make_dataset(TABLE[["a", "b"]], Y, entry=TABLE["entry"])
COMPETING = make_dataset(TABLE[["a", "b"]], Y, competing=TABLE["cause"] == 2)
BOTH = make_dataset(TABLE[["a", "b"]], Y, entry=TABLE["entry"], competing=TABLE["cause"] == 2)


def test_curves_with_delayed_entry_match_survfit():
    found = LATE.outcome.curve().set_index("time").loc[TIMES]
    assert found.to_numpy() == pytest.approx(np.array(R["late_curve"]))
    assert [BOTH.outcome.observed(time)[0] for time in TIMES] == pytest.approx(R["late_incidence"])


def test_incidence_matches_cmprsk_and_its_error_survfit():
    incidence, low, _ = np.array([COMPETING.outcome.observed(time) for time in TIMES]).T
    assert incidence == pytest.approx(R["incidence"])
    log_free = np.log(1 - incidence)
    error = np.log(np.log(1 - low) / log_free) * (1 - incidence) * log_free / 1.959964
    assert error == pytest.approx(R["incidence_se"])


def test_incidence_is_drawn_rising_under_the_names_given():
    curves = pd.concat(COMPETING.outcome.curve().assign(gene="$x^$", group=name) for name in "abc")
    figure = curves_figure(curves, "months", incidence=True, panel="gene")
    figure.draw_without_rendering()
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("time (months)", "cumulative incidence")
    assert len(axes.lines) == 3 and axes.lines[0].get_ydata()[0] == 0
