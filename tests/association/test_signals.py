from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sksurv.linear_model import CoxPHSurvivalAnalysis

from outcome_draws import FAMILIES, draw
from survsieve import InputError
from survsieve.association.null import global_p_value
from survsieve.association.signals.api import signals
from survsieve.association.signals.find import find_signals
from survsieve.association.signals.groups import LEVELS, Group, Groups
from survsieve.association.signals.out_of_sample import cross_fit
from survsieve.association.signals.replication import replicate_signals
from survsieve.association.signals.search import Search
from survsieve.association.within_strata import upper_half
from survsieve.data import make_dataset, survival_array


def programme(seed, n=300, p=200):
    """Genes 0 to 19 follow a hidden factor, and the last five of them run against it."""
    generator = np.random.default_rng(seed)
    X, hidden = generator.normal(size=(n, p)), generator.normal(size=n)
    X[:, :20] += 1.5 * np.outer(hidden, [1] * 15 + [-1] * 5)
    return X, hidden, generator


@pytest.mark.parametrize("family", FAMILIES)
def test_a_programme_and_a_protective_gene_are_two_signals(family):
    X, hidden, generator = programme(1, n=500)
    found = signals(X, draw(family, 1.3 * hidden - 0.8 * X[:, 50], generator), 0.01, family=family)
    members = found.genes.groupby("signal")["feature"].agg(sorted).tolist()
    assert members == [list(range(20)), [50]]
    new, truth, _ = programme(2)
    scores = found.scores(new)
    assert np.corrcoef(scores[:, 0], truth)[0, 1] > 0.97
    np.testing.assert_allclose(scores[:, 1], (X[:, 50].mean() - new[:, 50]) / X[:, 50].std(ddof=1))
    assert (found.table["effect"] > 2 * found.table["se"]).all()


def test_a_batch_in_the_members_is_not_a_second_signal():
    counts = []
    for seed in range(20):
        X, hidden, generator = programme(seed)
        X[:, :100] += np.outer(generator.normal(size=300), [1] * 15 + [-1] * 5 + [1] * 80)
        data = make_dataset(X, draw("cox", hidden, generator))
        counts.append(len(find_signals(data, 0.1, seed, estimate=False)))
    assert min(counts) == 1 and np.mean(np.array(counts) > 1) <= 0.15


def test_effects_of_signals_found_in_noise_are_not_inflated():
    generator, held_out, own = np.random.default_rng(3), [], []
    for seed in range(25):
        data = make_dataset(generator.normal(size=(80, 300)), generator.normal(size=80), "gaussian")
        search = Search(data, groups := Groups(data))
        chosen, signs, _ = search.ranked(search.fixed_number(1))
        scores = search.scores(chosen) * signs
        own.append(np.corrcoef(scores[:, 0], data.y)[0, 1])
        held_out.append(np.corrcoef(cross_fit(data, groups, scores, 1, seed).scores[:, 0], data.y)[0, 1])
    assert np.mean(own) > 0.3 and abs(np.mean(held_out)) < 3 * np.std(held_out) / 5


def test_a_fold_is_blind_to_the_outcomes_that_it_leaves_out():
    X, hidden, generator = programme(4)
    y, train = hidden + generator.normal(size=300), np.arange(300) >= 60
    chosen = []
    for values in (y, np.where(train, y, 100 * X[:, 70])):
        data = make_dataset(X, values, "gaussian")
        chosen.append(Search(data, Groups(data), train).fixed_number(3))
    assert chosen[0] == chosen[1]


def test_the_members_give_the_mean_that_was_tested():
    X, hidden, generator = programme(5)
    X[:, 20:60] += np.outer(hidden, np.linspace(0.1, 1.5, 40))
    age = hidden + generator.normal(size=300)
    groups = Groups(make_dataset(X * generator.uniform(1, 9, 200), hidden, "gaussian", age))
    design = np.column_stack([np.ones(300), age])
    for level in range(1, LEVELS):
        members, signs = groups.members(Group(0, level))
        mean = X[:, members] @ (signs / X[:, members].std(axis=0))
        left = mean - design @ np.linalg.lstsq(design, mean)[0]
        np.testing.assert_allclose(groups.mean(Group(0, level)), left / 300**0.5, atol=1e-4)


def test_replication_is_a_cox_model_of_the_test_samples_on_any_scale():
    X, hidden, generator = programme(6, n=400)
    y, train = draw("cox", hidden, generator), np.arange(400) < 250
    measured = np.arange(200) >= 5
    data = make_dataset(np.where(train[:, None], X, (3 * X + 7) * measured), y)
    names = np.arange(200).astype(str)
    table = replicate_signals(data, (train, ~train), measured, names, -X[:, [90, 19]], 0.01, 1)["signals"]
    score = X[~train, 5:20] @ (np.array([1] * 10 + [-1] * 5) / X[~train, 5:20].std(axis=0))
    reference = CoxPHSurvivalAnalysis().fit((score / score.std(ddof=1))[:, None], y[~train]).coef_
    np.testing.assert_allclose(table["effect"], reference, rtol=1e-6)
    assert table.loc[0, ["size", "measured", "resembles", "same_sign"]].tolist() == [20, 15, 2, True]


def test_a_gene_that_only_predicts_entry_is_not_picked():
    generator = np.random.default_rng(7)
    aware, naive = [], []
    for seed in range(30):
        X = generator.normal(size=(200, 30))
        entry = np.exp(X[:, 0] + generator.normal(0, 0.3, 200))
        y = survival_array(generator.random(200) < 2, entry + generator.exponential(size=200))
        data = make_dataset(X, y, entry=entry)
        aware.append(len(find_signals(data, 0.1, seed, estimate=False)))
        naive.append(global_p_value(replace(data, outcome=replace(data.outcome, entry=None)), seed))
    assert np.mean(np.array(aware) > 0) <= 0.2 and max(naive) < 0.01


def test_new_samples_are_matched_by_name():
    X, hidden, generator = programme(8)
    frame = pd.DataFrame(X).add_prefix("g")
    found = signals(frame, draw("cox", hidden, generator))
    np.testing.assert_allclose(found.scores(frame.iloc[:3, ::-1].assign(note="text")), found.scores(X[:3]))
    with pytest.raises(InputError, match="one column for each of 'g0'"):
        found.scores(frame.drop(columns="g0"))
    with pytest.raises(InputError, match="found among 200"):
        found.scores(X[:, 1:])


@pytest.mark.parametrize("alpha", [0, 1, "0.1", np.nan])
def test_alpha_is_a_level(alpha):
    with pytest.raises(InputError, match="alpha must be"):
        signals(np.eye(3), np.arange(3), alpha, family="gaussian")


def test_nothing_found_has_the_same_columns():
    X, hidden, generator = programme(9)
    y = draw("cox", hidden, generator)
    empty = signals(np.ones((300, 4)), y)
    assert list(empty.table) == list(signals(X, y).table) and empty.table.empty and empty.genes.empty
    assert empty.scores(np.ones((7, 4))).shape == (7, 0)


def test_awkward_small_data_give_results():
    generator = np.random.default_rng(10)
    for seed in range(60):
        n, p, family = generator.integers(4, 30), generator.integers(1, 5), FAMILIES[seed % 3]
        X = generator.integers(2, size=(n, p)) * generator.choice([0, 1, 1e6], p)
        order = X[:, 0] + generator.random(n) * (seed % 2)
        event = np.append([True, False], order[2:] > np.median(order))
        y = {"cox": survival_array(event, order.max() - order), "binomial": event, "gaussian": order + event}[
            family
        ]
        strata = generator.integers(generator.integers(1, n), size=n)
        found = signals(X, y, 0.9, family=family, strata=strata, seed=seed)
        assert len(found.table) == len(found) <= p and np.isfinite(found.scores(X)).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_carriers_are_one_half_whatever_their_sign(sign):
    carriers = np.arange(50) < 6
    assert (upper_half(sign * carriers * 1.0, np.zeros(50, int)) == (carriers == (sign > 0))).all()


def test_an_effect_spread_thinly_over_all_genes_is_not_counted_gene_by_gene():
    generator = np.random.default_rng(11)
    X = generator.normal(size=(1000, 1000))
    y = X[:, 0] + X @ generator.choice([-0.03, 0.03], 1000)
    assert global_p_value(make_dataset(X, y, "gaussian", X[:, 0]), 1) < 0.01
    assert 1 <= len(find_signals(make_dataset(X, y, "gaussian"), 0.1, 1, estimate=False)) <= 4
