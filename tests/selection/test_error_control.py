import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import survsieve
from shortcuts import run_methods
from survsieve.config.simulations import Scenario
from survsieve.selection.knockoff import fit as knockoffs
from survsieve.selection.knockoff import rule as knockoff_filter
from survsieve.selection.registry import parse_method
from survsieve.selection.stability import ipss
from survsieve.selection.stability.cpss import settle
from survsieve.selection.stability.cpss_bounds import false_picks, largest_size, lowest_threshold
from survsieve.selection.stability.frequencies import StabilityPaths
from survsieve.simulation.generate import simulate

REFERENCE = Path(__file__).parents[1] / "reference"
STABS = pd.DataFrame(json.loads((REFERENCE / "stabs.json").read_text()))
IPSS = json.loads((REFERENCE / "ipss_scores.json").read_text())


@pytest.mark.parametrize(
    ("assumption", "at_14", "at_28", "size"),
    [
        ("none", 0.98, 3.92, 14),
        ("unimodal", 0.5157895, 2.063158, 19),
        ("r-concave", 0.1472419, 0.7376659, 31),
    ],
)
def test_cpss_bounds_at_the_papers_size(assumption, at_14, at_28, size):
    bounds = [false_picks(q, 0.6, 1000, 50, assumption) for q in (14, 28)]
    assert bounds == pytest.approx([at_14, at_28], rel=1e-4)
    assert settle(parse_method({"method": "cpss", "assumption": assumption}), 1000) == (size, 0.6)


@pytest.mark.parametrize("case", list(STABS.itertuples()), ids=lambda case: f"{case.assumption}{case.Index}")
def test_cpss_bounds_match_stabs(case):
    shape = case.p, case.B, case.assumption
    assert false_picks(case.q, case.cutoff, *shape) == pytest.approx(
        case.bound, rel=5e-3
    )  # stabs gives 3 digits
    size = largest_size(case.cutoff, 1.0, *shape)
    exactly_on_the_bound = false_picks(size, case.cutoff, *shape) == pytest.approx(
        1.0
    )  # stabs may round down
    assert size - case.size_for_1 in (0, exactly_on_the_bound)
    # Where no threshold keeps the bound, stabs answers 1; without an assumption it does not round to a vote.
    votes = max(np.ceil(2 * case.B * case.threshold_for_1 - 1e-6), case.B + 1)  # ours are above a half
    assert min(lowest_threshold(case.q, 1.0, *shape), 1.0) == pytest.approx(votes / (2 * case.B))


def test_cpss_refuses_all_three_settings():
    with pytest.raises(survsieve.InputError, match="give two of"):
        parse_method({"method": "cpss", "size": 10, "threshold": 0.7, "bound": 1})


@pytest.mark.parametrize("case", IPSS["cases"], ids=lambda case: f"h{case['order']}-{case['delta']}")
def test_ipss_matches_the_package(case):
    frozen = {key: np.array(values) for key, values in IPSS["fit"].items()}
    fit = StabilityPaths(
        **frozen,
        correlation=np.zeros(2),
        failed=np.zeros(len(frozen["lambdas"]), int),
        direction=np.ones(len(frozen["features"])),
    )
    settings = parse_method({"method": "ipss", "order": case["order"], "delta": case["delta"]})
    np.testing.assert_allclose(
        ipss.expected_false_picks(fit, settings, case["delta"]), case["efp_scores"], atol=1e-7
    )
    choice = ipss.choose(fit, settings)
    assert sorted(choice.selected) == case["selected"]
    expected = np.array(case["q_values"])[np.searchsorted(fit.features, choice.selected)]
    np.testing.assert_allclose(choice.evidence["q_value"], expected, atol=1e-7)


def test_cpss_and_ipss_share_a_fit_whatever_the_target():
    assert parse_method("cpss").fit == parse_method({"method": "ipss", "fdr": 0.2}).fit


@pytest.mark.parametrize(
    ("family", "penalty"),
    [("cox", "lasso"), ("cox", "mcp"), ("gaussian", "alasso"), ("gaussian", "scad"), ("binomial", "enet")],
)
def test_every_rule_finds_strong_signals(family, penalty):
    scenario = Scenario(family=family, n=400, p=120, q=4, effect=1, spacing=20, batch=1, batch_known="strata")
    data, truth = simulate(scenario, 1, 1)
    rules = [
        {"method": "cpss", "pairs": 10},
        {"method": "ipss", "pairs": 10},
        {"method": "knockoff", "fdr": 0.3},
    ]
    for choice in run_methods(
        data, [parse_method(rule | {"penalty": penalty}) for rule in rules], 1
    ).values():
        directions = dict(zip(choice.selected.tolist(), choice.direction.tolist(), strict=True))
        assert [directions.get(feature) for feature in truth] == [1, -1, 1, -1]
        assert len(directions) < 20


@pytest.mark.parametrize("n", [8, 60])
def test_knockoffs_have_the_joint_law_that_exchangeability_needs(n):
    generator, p = np.random.default_rng(2), 12
    X = generator.standard_normal((n, p)) + 1.5 * generator.standard_normal((n, 1))
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    products, apart = Z[:, :, None] * Z[:, None, :], ~np.eye(p, dtype=bool)
    sample = products.mean(axis=0)
    shrinkage = products.var(axis=0)[apart].sum() / (n - 1) / np.square(sample[apart]).sum()
    sigma = (1 - shrinkage) * sample + shrinkage * np.eye(p)
    fresh = generator.multivariate_normal(np.zeros(p), sigma, 100_000)
    cross = sigma - min(2 * np.linalg.eigvalsh(sigma)[0], 1) * np.eye(p)
    joint = np.cov(np.hstack([fresh, knockoffs.estimate(Z).draw(fresh, generator)]).T)
    np.testing.assert_allclose(joint, np.block([[sigma, cross], [cross, sigma]]), atol=0.02)


def test_knockoff_threshold_by_hand():
    statistics = np.array([9, 8, 7, 6, 5, -4, 3, 2, -1, 0.0])
    assert [knockoff_filter.threshold(statistics, level) for level in (0.1, 0.2, 0.3)] == [np.inf, 5, 2]
    assert knockoff_filter.e_values(statistics, 0.3, 10).tolist() == [5, 5, 5, 5, 5, 0, 5, 5, 0, 0]


def test_derandomized_knockoffs_find_many_signals():
    data, truth = simulate(Scenario(family="gaussian", n=300, p=80, q=20, effect=1, spacing=4), 1, 1)
    result = survsieve.select(data.X, data.y, "knockoff", family="gaussian", fdr=0.2, draws=5)
    assert set(truth) <= set(result.selected)
    assert len(result.selected) <= 25
    assert (result.table["e_value"] >= 80 / (0.2 * len(result.selected))).all()


def test_signals_can_be_planted_beside_near_copies():
    generator = np.random.default_rng(1)
    real = generator.standard_normal((100, 90))
    real[:, 3:6] = real[:, :3] + 0.1 * real[:, 3:6]
    scenario = Scenario(n=80, cohort="mine", q=3, spacing=None, neighbour=0.9)
    truth = simulate(scenario, 1, 1, real)[1]
    assert truth.max() < 6
    assert sorted(truth % 3) == [0, 1, 2]
    with pytest.raises(survsieve.InputError, match="only 3 features have a neighbour"):
        simulate(scenario.model_copy(update={"q": 4}), 1, 1, real)
