import numpy as np
import pandas as pd
import pytest

from survsieve import InputError
from survsieve.cohort.store import PreparedCohort
from survsieve.config.networks import GeneKeys, RecoveryStudy, TableKeys
from survsieve.config.root import load_config
from survsieve.networks.nodes.genes import cohort_nodes
from survsieve.networks.nodes.table import table_nodes
from survsieve.networks.observations import without_outcome
from survsieve.networks.recovery import run_recovery, summarize_recovery


@pytest.fixture
def cohort():
    """b follows a; c shares only a's batch effect."""
    X, batch = np.random.default_rng(0).standard_normal((80, 5)), np.arange(80) % 2
    X[:, 1] += X[:, 0]
    X[:, [0, 2]] += 10 * batch[:, None]
    data = without_outcome(pd.DataFrame(X, columns=list("abcde")), strata=batch)
    return PreparedCohort(data, np.arange(80).astype(str), np.array(["", "", "", "MYC", "X /// MYC"]), {}, [])


def test_neighbours_of_the_first_list_with_genes_ignore_the_batch(cohort, tmp_path):
    lists = {name: tmp_path / name for name in ("empty", "full")}
    lists["empty"].write_text("feature\tsymbol\n")
    lists["full"].write_text("feature\tsymbol\na\t\nd\t\n")
    nodes, table = cohort_nodes(cohort, GeneKeys(max_genes=1), lists, [])
    assert table[["feature", "role", "nearest"]].to_numpy().tolist() == [
        ["a", "gene", "b"],
        ["b", "neighbour", "a"],
    ]
    assert "the first 1 of the 2 genes that full selects" in nodes.notes[0]


def test_an_empty_list_gives_way_to_the_associated_genes(cohort, tmp_path):
    (tmp_path / "crt").write_text("feature\tsymbol\n")
    (tmp_path / "scan").write_text(
        "feature\tp_value\tq_value\na\t0.01\t0.03\nb\t0.2\t0.3\nc\t\t\nd\t0.001\t0.005\n"
    )
    nodes, table = cohort_nodes(
        cohort, GeneKeys(neighbours=0), {"crt": tmp_path / "crt"}, [], tmp_path / "scan"
    )
    assert table["feature"].tolist() == ["d", "a"] and "go with the outcome" in nodes.notes[0]


def test_a_symbol_brings_all_its_probes(cohort):
    assert cohort_nodes(cohort, GeneKeys(genes=["myc"], neighbours=0), {}, [])[1]["feature"].tolist() == [
        "d",
        "e",
    ]
    with pytest.raises(InputError, match="'TP53' are not among"):
        cohort_nodes(cohort, GeneKeys(genes=["TP53"]), {}, [])


@pytest.fixture
def frame():
    values = pd.DataFrame(np.random.default_rng(1).standard_normal((12, 3)), columns=["x", "y", "age"])
    return values.assign(flat=1.0).set_axis(pd.Index([f"s{i}" for i in range(12)], name="sample"))


def test_a_table_gives_the_same_nodes_either_way_round(frame, tmp_path):
    frame.iloc[3, 0] = np.nan
    frame.insert(0, "site", ["north", "south"] * 6)
    frame.to_csv(tmp_path / "rows.csv")
    frame[["x", "y", "flat"]].T.to_csv(tmp_path / "columns.csv")
    frame[["site", "age"]][::-1].to_csv(tmp_path / "about.csv")
    shared = {"adjust": "age", "strata": "site"}
    rows = TableKeys(table=str(tmp_path / "rows.csv"), **shared)
    columns = TableKeys(
        table=str(tmp_path / "columns.csv"),
        samples_in="columns",
        annotations=str(tmp_path / "about.csv"),
        **shared,
    )
    for keys in (rows, columns):
        nodes = table_nodes(keys, ["site"], serial=False)[0]
        np.testing.assert_allclose(
            np.column_stack([nodes.data.X, nodes.data.adjust]), frame.dropna().iloc[:, 1:4]
        )
        assert nodes.clinical == {"site": frame.dropna()["site"].tolist()}
        assert "1 of 12 samples have a missing value, most often in 'x'" in nodes.notes[1]
        assert "constant: 'flat'" in nodes.notes[-1]
    with pytest.raises(InputError, match="a series must have no gaps"):
        table_nodes(rows, [], serial=True)
    with pytest.raises(InputError, match="no clinical column 'arm'"):
        table_nodes(rows, ["arm"], serial=False)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ({"method": "absent"}, "not among its methods"),
        ({"estimators": "lasso"}, "unknown estimator"),
        ({"subjects": "id"}, "needs groups"),
        ({"method": "cv", "genes": ["a"]}, "keep one"),
        ({"threshold": True, "penalty": 0.1}, "fixed penalty"),
    ],
)
def test_config_faults(network, message):
    with pytest.raises(InputError, match=message):
        load_config({"cohorts": [{"name": "c", "embedded": "gse10846", "network": network}]})


def test_the_study_counts_refusals_and_does_not_depend_on_its_other_cells():
    study = RecoveryStudy(
        name="s", graphs="collider", n=[6, 300], p=6, replicates=4, estimators=["pearson", "partial"]
    )
    summary = summarize_recovery(run_recovery(study, 1)).set_index(["n", "estimator"])
    assert summary["failed"].tolist() == [0, 4, 0, 0]
    assert summary.loc[(300, "partial"), ["sensitivity", "indirect"]].tolist() == [1, 1]
    alone = summarize_recovery(
        run_recovery(study.model_copy(update={"n": (300,), "estimators": ("partial",)}), 1)
    )
    assert alone["fdr"][0] == summary.loc[(300, "partial"), "fdr"]


def test_case_does_not_split_a_stratum_and_subject_ids_may_repeat(frame, tmp_path):
    frame.insert(0, "Site", ["North", "south"] + ["north", "south"] * 5)
    frame.set_axis(pd.Index(np.repeat(["a", "b"], 6), name="subject")).to_csv(tmp_path / "t.csv")
    keys = TableKeys(table=str(tmp_path / "t.csv"), strata="site", adjust="AGE")
    nodes = table_nodes(keys, ["subject"], serial=False)[0]
    assert nodes.data.strata.tolist() == [0, 1] * 6
    assert nodes.data.feature_names.tolist() == ["x", "y"]
    assert nodes.clinical["subject"] == ["a"] * 6 + ["b"] * 6
