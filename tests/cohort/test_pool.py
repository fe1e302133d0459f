import numpy as np
import pandas as pd
import pytest
import yaml

from pool_examples import SIZES, config, pooled, studies
from survsieve.cohort.store import load_cohort, load_partial, save_cohort
from survsieve.config.root import load_config
from survsieve.errors import InputError


def values(pool, feature):
    return pool.matrix().loc[feature].to_numpy()


def test_genes_are_matched_by_name_and_standardized_within_study(tmp_path):
    tables = studies()
    pool = pooled(tables, tmp_path)
    cohort = pool.cohort
    for name, rows in cohort.studies.items():
        raw = tables[name]["G3"]
        np.testing.assert_allclose(values(pool, "G3")[rows], (raw - raw.mean()) / raw.std())
        assert values(pool, "TP53_mut")[rows].tolist() == tables[name]["TP53_mut"].tolist()
    assert np.bincount(cohort.data.strata).tolist() == list(SIZES.values())
    assert (cohort.data.adjusters, cohort.time_unit) == (("age",), "months")
    assert cohort.preparation["scale"] == "standardized"
    assert {"months", "status"}.isdisjoint(cohort.clinical)


def test_a_gene_that_a_study_lacks_is_kept_apart(tmp_path):
    pool = pooled(studies(), tmp_path)
    save_cohort(tmp_path / "pool.npz", pool.cohort, pool.partial)
    cohort, partial = load_cohort(tmp_path / "pool.npz"), load_partial(tmp_path / "pool.npz")
    assert partial.ids.tolist() == ["partial", "lone"] and cohort.data.p == 33
    assert np.isnan(partial.X[:, 0]).tolist() == cohort.studies["b"].tolist()
    counts = pool.features.set_index("feature")["studies"]
    assert counts[["strong", "partial", "lone"]].tolist() == [3, 2, 1]


def test_a_mutation_that_no_patient_of_a_study_has_was_still_measured(tmp_path):
    tables = studies()
    tables["b"]["TP53_mut"] = 0
    assert "TP53_mut" in pooled(tables, tmp_path).cohort.data.feature_names


def test_probes_stay_apart_on_one_platform_and_join_beside_another(tmp_path):
    tables, ids = studies(), {"G0": "1_at", "G1": "2_at"}
    (tmp_path / "chip.tsv").write_text("ID\tGene symbol\n1_at\tMYC\n2_at\tMYC\n")
    tables = {name: table.rename(columns=ids) for name, table in tables.items()}
    own = {name: {"annotation": str(tmp_path / "chip.tsv")} for name in "ab"}
    two = pooled({name: tables[name] for name in "ab"}, tmp_path, own)
    assert {"1_at", "2_at"} <= set(two.cohort.data.feature_names)
    tables["c"] = tables["c"].rename(columns={"1_at": "myc"}).drop(columns="2_at")
    pool, mean = pooled(tables, tmp_path, own), tables["a"][["1_at", "2_at"]].mean(axis=1)
    np.testing.assert_allclose(values(pool, "MYC")[: SIZES["a"]], (mean - mean.mean()) / mean.std())
    assert "MYC" in pool.cohort.data.feature_names


@pytest.mark.parametrize("count", [1, 12])
@pytest.mark.parametrize("renamed", [False, True])
def test_a_shared_patient_counts_once(tmp_path, count, renamed):
    tables = studies()
    again = tables["a"].head(count)[tables["b"].columns]
    if renamed:
        again["sample"] = "x" + again["sample"]
    else:  # measured anew
        again.iloc[:, 6:] = tables["b"].iloc[:count, 6:].to_numpy()[:, ::-1]
    tables["b"] = pd.concat([tables["b"], again])
    pool = pooled(tables, tmp_path)
    left_out = pool.samples[~pool.samples["included"]]
    assert left_out["sample"].tolist() == again["sample"].tolist() and pool.cohort.data.n == 270
    assert set(left_out["reason"] + " " + left_out["study"]) == {"the patient is counted in a b"}


def test_namesakes_with_other_outcomes_are_other_people(tmp_path):
    tables = {name: table.assign(sample="P" + table.index.astype(str)) for name, table in studies().items()}
    pool = pooled(tables, tmp_path)
    assert len(set(pool.cohort.samples)) == 270 and pool.cohort.samples[0] == "a:P0"
    assert pool.samples["sample"].tolist() == pool.cohort.samples.tolist()


def test_subsets_of_one_table_list_each_sample_once(tmp_path):
    table = studies()["c"]
    own = {"a": {"subset": {"sex": ["male"]}}, "b": {"subset": {"sex": ["female"]}}}
    own["b"]["expression"] = str(tmp_path / "a.csv")
    samples = pooled({"a": table, "b": table}, tmp_path, own).samples
    assert sorted(samples["sample"]) == sorted(table["sample"]) and samples["included"].all()


def test_times_are_converted_or_refused(tmp_path):
    tables = studies()
    expected = pooled(tables, tmp_path).cohort.data.y
    tables["b"] = (
        tables["b"].assign(months=tables["b"]["months"] * 30.4375).rename(columns={"months": "days"})
    )
    pool = pooled(tables, tmp_path)
    np.testing.assert_allclose([pool.cohort.data.y, pool.samples["time"]], [expected, expected])
    np.testing.assert_allclose(pooled(tables, tmp_path, time_unit="years").cohort.data.y, expected / 12)
    tables["b"] = tables["b"].rename(columns={"days": "os"})
    with pytest.raises(InputError, match=r"as if in different units\. Set time_unit in b"):
        pooled(tables, tmp_path)


def test_a_continuous_outcome_must_be_in_one_unit(tmp_path):
    tables = studies()
    own = {name: {"family": "gaussian", "outcome": "months", "time": None, "status": None} for name in tables}
    assert pooled(tables, tmp_path, own).cohort.data.y[-1] == tables["c"]["months"].iloc[-1]
    tables["a"]["months"] *= 30
    with pytest.raises(InputError, match="as if in different units"):
        pooled(tables, tmp_path, own)


def test_strata_are_crossed_and_a_members_adjuster_serves_where_it_is_known(tmp_path):
    tables = studies()
    tables["b"] = tables["b"].drop(columns="age")
    tables["c"] = tables["c"].rename(columns={"age": "AGE"})
    tables["c"].loc[0, "AGE"] = np.nan
    pool = pooled(tables, tmp_path, {"a": {"strata": ["sex"]}, "b": {"adjust": []}, "c": {"adjust": []}})
    data, rows = pool.cohort.data, pool.cohort.studies
    assert [len(set(data.strata[own])) for own in rows.values()] == [2, 1, 1]
    assert (
        np.ptp(data.adjust[rows["b"]]) == 0
        and data.adjust[rows["c"], 0].tolist() == tables["c"]["AGE"][1:].tolist()
    )
    assert pool.samples.set_index("sample").loc["c0", "reason"] == "age is missing"
    assert pool.cohort.preparation["studies"][1]["not_adjusted_for"] == ["age"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.assign(sex=table["sex"].str[0]), "do not write 'sex' alike"),
        (lambda table: table.assign(age=table["age"] * 365), "do not write 'age' alike"),
        (lambda table: table.drop(columns="sex"), "'sex' is unknown for most patients of b"),
        (lambda table: table.rename(columns=lambda name: name.replace("G", "H").replace("n", "N")), None),
        (lambda table: table.assign(sex=table["sex"].str.upper()), None),
    ],
)
def test_columns_must_mean_the_same_in_every_study(tmp_path, change, cause):
    tables = studies()
    tables["b"] = change(tables["b"])
    if cause:
        with pytest.raises(InputError, match=cause):
            pooled(tables, tmp_path, adjust=["age", "sex"])
    else:
        assert pooled(tables, tmp_path, adjust=["age", "sex"]).cohort.data.adjusters == ("age", "sex: male")


def test_a_pool_takes_keys_from_its_members_and_comes_before_them(tmp_path):
    loaded = load_config(config(studies(), tmp_path, {name: {"treatment": "sex"} for name in SIZES}))
    pool = loaded.cohorts[0]
    assert (pool.name, pool.adjust, pool.strata, pool.treatment) == ("all", ("age",), ("study",), "sex")
    assert load_config(yaml.safe_load(loaded.as_yaml())).cohorts[0].as_json() == pool.as_json()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"pool": ["a"]}, "two or more"),
        ({"pool": ["a", "a"]}, "two members"),
        ({"pool": ["a", "d"]}, "'d' is not among the cohorts"),
        ({"pool": ["a", "all"]}, "itself a pool"),
        ({"time": "months"}, "time belongs in those"),
        ({"family": "binomial"}, "a is cox, but all is binomial"),
        ({"external": ["b"]}, "both hold the patients of b"),
        ({"adjust": ["study"]}, "listed under both"),
    ],
)
def test_config_errors(tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        load_config(config(studies(), tmp_path, **keys))
