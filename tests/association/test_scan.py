import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from association_examples import GENES, MODELS, dataset, patients
from conftest import ROOT
from survsieve.association.api import associate
from survsieve.association.genes import shrinkage
from survsieve.association.genes.fitting import newton
from survsieve.association.genes.interactions import interactions
from survsieve.association.genes.scan import gene_effects, scan
from survsieve.association.genes.store import PER_LEVEL, PER_SD, SEPARATES, UNTESTED
from survsieve.association.null import global_p_value
from survsieve.data import make_dataset, survival_array
from survsieve.models.refit import Refitter

REFERENCE = json.loads((ROOT / "tests/reference/associations.json").read_text())


def survival(generator, risk):
    time, end = generator.exponential(size=(2, len(risk))) * [np.exp(-risk), np.ones(len(risk))]
    return survival_array(time < end, np.minimum(time, end))


@pytest.mark.parametrize("adjusted", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_effects_interactions_and_hazards_tests_equal_rs(model, adjusted):
    table, expected = patients(), REFERENCE[f"{model} {str(adjusted).upper()}"]
    data = dataset(table, model, adjusted)
    products = interactions(data, table["arm"].to_numpy() == 1)
    products = products.rename(columns={"effect": "product_effect", "se": "product_se"})
    found = dict(products) | dict(gene_effects(data))
    for column in expected.keys() - {"_row"}:
        np.testing.assert_allclose(found[column], expected[column], rtol=1e-6, atol=1e-8, err_msg=column)


def test_the_table_gives_ratios_their_unit_and_the_global_test():
    data = dataset(patients(), "efron")
    result = scan(data, 3)
    table = result.table
    assert table["feature"].tolist() == GENES and result.p_value == global_p_value(data, 3) < 0.01
    assert table["per"].tolist() == [PER_LEVEL if gene == "rare" else PER_SD for gene in GENES]
    np.testing.assert_allclose(np.log(table["hazard_ratio_high"]), table["effect"] + 1.959964 * table["se"])
    np.testing.assert_allclose(table["q_value"], stats.false_discovery_control(table["p_value"]))


@pytest.mark.parametrize("seed", range(4))
def test_a_genes_fit_does_not_depend_on_its_neighbours(seed, monkeypatch):
    monkeypatch.setattr(newton, "VALUES_AT_ONCE", 1)
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(60, 128 + 37 * seed + 1))
    X[:, ::3], X[:, 1::7] = X[:, ::3] > 1.5, np.exp(2 * X[:, 1::7])
    data = make_dataset(X, survival(generator, X[:, 2]), adjust=generator.normal(size=(60, seed)))
    table, order = gene_effects(data), generator.permutation(data.p)
    numbers = ["effect", "se", "p_value", "ph_p_value"]
    np.testing.assert_allclose(gene_effects(data.keep(order))[numbers], table[numbers].iloc[order], rtol=1e-6)
    refitter = Refitter(data)
    for gene in np.flatnonzero((table["per"] == PER_SD) & (table["note"] == "")):
        expected = refitter.fit(np.array([gene])).coef[0] * X[:, gene].std(ddof=1)
        assert table["effect"][gene] == pytest.approx(expected, abs=1e-5)


def test_separating_features_get_the_exact_tail_and_no_ratio():
    n, time = 40, np.arange(1.0, 41)
    X = np.column_stack([time == 1, time <= 3, -time, np.ones(n)])
    table = associate(X, survival_array(np.ones(n, bool), time)).table
    assert table["note"].tolist() == [SEPARATES] * 3 + [UNTESTED] and table["hazard_ratio"].isna().all()
    np.testing.assert_allclose(table["p_value"][[0, 1, 3]], [2 / 40, 2 * 6 / (40 * 39 * 38), 1], rtol=1e-3)
    assert (
        table["p_value"][2] < 1e-20
        and (table["z"][:3] > 0).all()
        and table["shrunk_effect"].between(0, 50).all()
    )
    table = associate(X, time <= 20, family="binomial").table
    assert table["note"].tolist() == [SEPARATES] * 3 + [UNTESTED]
    assert (table["p_value"] > [0.9, 0.2, 1e-13, 0.99]).all() and table["p_value"][2] < 1e-9


@pytest.mark.parametrize("model", MODELS)
def test_what_the_adjusters_determine_is_not_tested(model):
    table = patients().assign(null=lambda t: 2 * t["age"] + t["site"], skewed=0.1)
    found = scan(dataset(table, model), 1).table.set_index("feature").loc[["null", "skewed"]]
    assert (found["note"] == UNTESTED).all() and found["effect"].isna().all()
    assert (found[["p_value", "q_value", "shrunk_effect"]] == [1, 1, 0]).all(axis=None)


@pytest.mark.parametrize("model", ["efron", "efron_entry", "binomial"])
@pytest.mark.parametrize("stage", ["0", "IV"])
def test_a_category_without_events_drops_out(model, stage):
    table = patients()
    spared = table.index[table["event"] == 0][:5]
    table.loc[spared, "stage"] = stage
    found, expected = (gene_effects(dataset(own, model)) for own in (table, table.drop(spared)))
    np.testing.assert_allclose(found["effect"] / found["se"], expected["effect"] / expected["se"], rtol=1e-4)
    np.testing.assert_allclose(found["z"], expected["z"], atol=0.05)


@pytest.mark.parametrize("family", ["cox", "binomial", "gaussian"])
def test_null_tails_hold_for_rare_and_skewed_features(family):
    generator, p_values = np.random.default_rng(5), []
    for _ in range(10):
        X = generator.normal(size=(200, 3000))
        X[:, :1000], X[:, 1000:2000] = X[:, :1000] > 2.2, np.exp(2 * X[:, 1000:2000])
        y = {"cox": survival(generator, np.full(200, -1.0)), "binomial": generator.uniform(size=200) < 0.15}
        data = make_dataset(X, y.get(family, generator.exponential(size=200)), family)
        p_values.append(gene_effects(data)["p_value"].to_numpy().reshape(3, -1))
    for level in (0.05, 0.01, 0.001):
        counts, expected = (np.hstack(p_values) <= level).sum(axis=1), 10_000 * level
        assert (counts < expected + 3 * expected**0.5).all() and counts[2] > expected - 3 * expected**0.5


def test_ordinary_genes_keep_the_likelihood_ratios_far_tail():
    generator = np.random.default_rng(2)
    X = generator.normal(size=(1000, 3))
    data = make_dataset(X, survival(generator, X @ [0.7, 0.3, 0.1]))
    losses = np.array([Refitter(data).fit(np.array(genes, int)).loss for genes in ([], [0], [1], [2])])
    expected = stats.chi2.sf(2 * (losses[0] - losses[1:]), 1)
    assert expected[0] < 1e-30
    np.testing.assert_allclose(gene_effects(data)["p_value"], expected, rtol=0.25)


@pytest.mark.parametrize("largest_side", [1000, 150])
def test_shrinkage_lifts_the_curse_and_spares_a_lone_strong_gene(largest_side, monkeypatch):
    monkeypatch.setattr(shrinkage, "LARGEST_SIDE", largest_side)
    generator = np.random.default_rng(8)
    X, programme = generator.normal(size=(300, 2000)), generator.normal(size=300)
    X[:, 1:101] += programme[:, None]
    table = associate(
        X, 0.6 * X[:, 0] + 0.3 * programme + generator.normal(size=300), family="gaussian"
    ).table
    truth = pd.Series(np.r_[0.6, np.full(100, 0.3 / 2**0.5), np.zeros(1899)])
    winners = table["p_value"].nsmallest(200).index
    raw, shrunk = (((table[name] - truth)[winners] ** 2).mean() for name in ("effect", "shrunk_effect"))
    assert shrunk < raw / 3 and table["shrunk_effect"][0] > 0.85 * table["effect"][0]


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("family", ["cox", "binomial", "gaussian"])
def test_tiny_data_are_a_result(n, family):
    first = np.arange(n) == 0
    y = survival_array(first, np.arange(n)) if family == "cox" else first * 1.0
    for X in (np.random.default_rng(n).normal(size=(n, 1)), np.ones((n, 2))):
        result = associate(X, y, family=family)
        assert result.table["p_value"].between(0.01, 1).all() and result.table["shrunk_effect"].notna().all()


def test_an_outlier_that_meets_no_event_changes_nothing():
    table = patients()
    idle = table.assign(time=table["time"] + 0.6, entry=table["time"] + 0.3, event=0, strong=5000.0).head(1)
    found, expected = (gene_effects(dataset(own, "efron_entry")) for own in (pd.concat([table, idle]), table))
    np.testing.assert_allclose(found["effect"] / found["se"], expected["effect"] / expected["se"], rtol=1e-6)


def test_an_adjuster_that_fits_badly_does_not_inflate_null_genes():
    generator = np.random.default_rng(3)
    risk = generator.normal(size=400)
    y, adjuster = survival(generator, 1.5 * risk), risk.copy()
    adjuster[y["time"].argsort()[-4:]] = 2
    z = gene_effects(make_dataset(generator.normal(size=(400, 4000)), y, adjust=adjuster))["z"]
    assert 0.8 < z.var() < 1.08
