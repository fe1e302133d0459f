import gzip

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from outcome_draws import draw
from survsieve import InputError
from survsieve.association.sets.association import _quadratic_tail, associate_sets
from survsieve.association.sets.gmt import read_gmt
from survsieve.association.sets.labels import label
from survsieve.association.sets.matching import match_sets
from survsieve.data import make_dataset

GMT = "A\thttp://a\tTP53\tMYC\tNA\nB set\t\tEGFR\tMYC\n"
NAMES = [f"g{k}" for k in range(600)]


def blocks(size=30):
    sets = {f"set{start // size}": NAMES[start : start + size] for start in range(0, 600, size)}
    return match_sets(sets, NAMES, [""] * 600)


@pytest.mark.parametrize(
    "content",
    [
        GMT.encode(),
        gzip.compress(GMT.encode()),
        GMT.replace("\n", "\t\t\r\n\r\n").encode("utf-8-sig"),
        GMT.replace("\n", "\r").encode(),
        GMT.replace("\t", ";").encode(),
        GMT.replace("\t", ",").replace("http://a", '"one, two"').encode(),
        GMT.replace("MYC", " MYC,1.0\tMYC ").encode(),
        f"# from\tour\tlab\nMy sets\n{GMT}{GMT}".encode(),
    ],
)
def test_gmt_files_as_they_are_saved(tmp_path, content):
    (file := tmp_path / "sets.gmt").write_bytes(content)
    assert read_gmt(file) == {"A": ["TP53", "MYC", "NA"], "B set": ["EGFR", "MYC"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no gene set"),
        (b"TP53\nMYC\n", "holds no gene set"),
        (b"<html>\t\tlog in", "web page"),
        (GMT.encode("utf-16"), "UTF-16"),
        (GMT.encode() + b"A\t\tKRAS", "line 3: another set is already named 'A'"),
        (b"\tx\tKRAS", "line 1: the set has no name"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    (file := tmp_path / "sets.gmt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_gmt(file)


def test_genes_match_by_symbol_in_any_case_or_else_by_id():
    ids = ["1", "2", "3", "myc", "ENSG00000146648.7", "7157"]
    symbols = ["Tp53", "TP53", "KRAS /// NRAS", "", "EGFR", "OTHER"]
    sets = match_sets({"s": ["TP53", "NRAS", "MYC", "ENSG00000146648", "7157"]}, ids, symbols)
    assert [sets.genes[gene] for gene in sets.members.indices] == ["Tp53", "KRAS /// NRAS", "myc", "EGFR"]
    assert not sets.few
    unmatched = match_sets({"s": ["A", "B", "C"]}, ids, symbols)
    assert unmatched.few and "like 'A', 'B', 'C'" in unmatched.note


def test_sets_that_move_together_keep_the_level():
    generator, p_values = np.random.default_rng(1), []
    for _ in range(30):
        X = generator.normal(size=(100, 600)) + np.repeat(generator.normal(size=(100, 20)), 30, axis=1)
        table = associate_sets(make_dataset(X, draw("cox", np.zeros(100), generator)), blocks())
        p_values += table["p_value"].tolist()
    assert 0.02 < np.mean(np.array(p_values) <= 0.1) <= 0.1


def test_sets_are_found_in_one_direction_or_both_but_not_for_one_gene():
    generator = np.random.default_rng(2)
    X, hidden = generator.normal(size=(300, 600)), generator.normal(size=300)
    X[:, :61] += np.outer(hidden, [-0.4] * 30 + [0.4, -0.4] * 15 + [5])
    table = associate_sets(make_dataset(X, draw("cox", hidden, generator)), blocks())
    found = table[table["q_value"] <= 0.05].set_index("set")["direction"].to_dict()
    assert found == {"set0": "lower hazard", "set1": "mixed"}
    np.testing.assert_allclose(table["q_value"], false_discovery_control(table["p_value"]))


def test_a_signal_in_all_genes_singles_out_no_set():
    generator = np.random.default_rng(3)
    hidden = generator.normal(size=300)
    X = generator.normal(size=(300, 600)) + np.outer(hidden, generator.random(600))
    table = associate_sets(make_dataset(X, draw("cox", hidden, generator)), blocks())
    assert table["self_contained_p_value"].max() < 1e-6 and table["q_value"].min() > 0.05


def test_a_gene_with_several_probes_counts_once():
    generator = np.random.default_rng(4)
    X, y = generator.normal(size=(100, 40)), generator.normal(size=100)
    sets, tables = {"s": NAMES[:6], "tiny": NAMES[:2]}, []
    for columns in (list(range(40)), [0, 0, 0, *range(40)]):
        matched = match_sets(sets, NAMES[: len(columns)], [NAMES[k] for k in columns])
        tables.append(associate_sets(make_dataset(X[:, columns], y, "gaussian", X[:, -1]), matched))
    assert tables[1]["measured"].tolist() == [6, 2] and np.isnan(tables[1]["p_value"][1])
    np.testing.assert_allclose(
        *(table[["z", "p_value", "self_contained_p_value"]] for table in tables), rtol=1e-4
    )


def test_the_tail_of_correlated_squares_agrees_with_simulation():
    generator = np.random.default_rng(5)
    rows = generator.normal(size=(20, 50)) + 0.7 * generator.normal(size=50)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    sums = np.sum((rows @ generator.normal(size=(50, 100_000))) ** 2, axis=0)
    for tail in (0.05, 0.01, 0.001):
        assert _quadratic_tail(np.quantile(sums, 1 - tail), rows) == pytest.approx(tail, rel=0.25)


def test_a_signal_is_labelled_by_the_sets_that_it_is_rich_in():
    assert label(blocks(), np.array([*range(12), *range(30, 40), 60, 61, 62, 99])) == "set0 (12); set1 (10)"
    assert label(blocks(), np.array([3])) == ""
