import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.data import make_dataset, survival_array
from survsieve.data.outcomes.survival_scores import proportional_hazards
from survsieve.prediction.estimator import RiskModel
from survsieve.report.figures.curves import curves_figure
from survsieve.validation.calibration import net_benefit
from survsieve.validation.noise import permute_outcome
from survsieve.validation.prediction import predict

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


@pytest.mark.parametrize(("data", "key"), [(LATE, "late_risk"), (BOTH, "both_risk")])
def test_absolute_risks_match_survfit(data, key):
    expected, outcome = np.array(R[key]), data.outcome
    model = RiskModel(0).fit(data.X, Y, data.X, entry=outcome.entry, competing=outcome.competing)
    assert model.predict_risk(data.X, TIMES, data.X)[: len(expected)] == pytest.approx(expected, abs=1e-6)
    # A list's features enter the competing event's model as one score, so here they come as adjusters.
    adjusted = replace(data, adjust=data.X).keep(np.empty(0, int))
    of_list = np.column_stack([predict(adjusted, adjusted, time, 1).expected for time in TIMES])
    assert of_list[: len(expected)] == pytest.approx(expected, abs=1e-6)


def test_auc_and_brier_score_of_the_incidence_match_riskregression():
    outcome, none = COMPETING.outcome, COMPETING.strata
    for time, risk, auc, brier in zip(TIMES, np.array(R["risk"]).T, R["auc"], R["brier"], strict=True):
        assert outcome.scores_at(risk, risk, none, none, time)["auc"] == pytest.approx(auc)
        assert outcome.prediction_error(risk, none, time) == pytest.approx(brier)


def test_concordance_and_proportional_hazards_with_delayed_entry_match_survival():
    score = TABLE["score"].to_numpy()
    assert LATE.outcome.headline(score, score, score, LATE.strata).value == pytest.approx(R["late_c"])
    assert proportional_hazards(LATE.outcome, score, LATE.strata)[1] == pytest.approx(R["proportional_p"])


def test_scores_recover_those_of_the_complete_cohort():
    generator, n = np.random.default_rng(0), 6000
    x = generator.normal(size=(n, 1))
    death, other = generator.exponential(np.exp(-x[:, 0])), generator.exponential(2, n)
    time, entry = np.minimum(death, other), np.maximum(generator.uniform(-0.3, 0.8, n), 0)
    end, risk = entry + generator.exponential(1.5, n), 1 / (1 + np.exp(-x[:, 0]))
    whole = make_dataset(x, survival_array(death < other, time), competing=other < death)
    seen, y = time > entry, survival_array((death < other) & (time < end), np.minimum(time, end))
    part = make_dataset(x[seen], y[seen], entry=entry[seen], competing=((other < death) & (time < end))[seen])

    def measures(data, risk):
        found = data.outcome.scores_at(risk, risk, data.strata, data.strata, 1.0)
        benefit = net_benefit(*data.outcome.status_at(data.strata, 1.0), risk)["net_benefit"].iloc[29]
        return [found["auc"], found["uno_c"], data.outcome.prediction_error(risk, data.strata, 1.0), benefit]

    assert measures(part, risk[seen]) == pytest.approx(measures(whole, risk), abs=0.025)
    case = whole.event & (time <= 1)
    assert measures(whole, risk)[3] == pytest.approx(np.mean((risk > 0.3) * (case - ~case * 0.3 / 0.7)))


def test_noise_moves_entry_and_cause_with_the_time():
    noise = permute_outcome(BOTH, np.random.default_rng(0)).outcome
    real, permuted = (sorted(zip(*own.arrays.values(), strict=True)) for own in (BOTH.outcome, noise))
    assert real == permuted and (noise.entry != BOTH.outcome.entry).any()


def test_incidence_is_drawn_rising_under_the_names_given():
    curves = pd.concat(COMPETING.outcome.curve().assign(gene="$x^$", group=name) for name in "abc")
    figure = curves_figure(curves, "months", incidence=True, panel="gene")
    figure.draw_without_rendering()
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("time (months)", "cumulative incidence")
    assert len(axes.lines) == 3 and axes.lines[0].get_ydata()[0] == 0
