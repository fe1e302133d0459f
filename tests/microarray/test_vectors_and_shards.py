import numpy as np
import pytest
from numpy.testing import assert_array_equal

import affymetrix as affy
from survsieve.config.root import load_config
from survsieve.errors import InputError
from survsieve.io.affymetrix.cdf import Layout, read_cdf
from survsieve.io.affymetrix.cel_files import find_cel_files
from survsieve.microarray.batches import read_batches
from survsieve.microarray.frma import Frma
from survsieve.microarray.shards import share, summarize_groups
from survsieve.microarray.sources import local_arrays
from survsieve.microarray.store import Kept
from survsieve.microarray.vectors import FrozenVectors, read_vectors, save_vectors

TOY = read_cdf(affy.TOY_CDF)
FORMAT_1 = affy.REFERENCE / "vectors_format_1.npz"


def test_format_1_still_opens():
    """The file holds the toy package's vectors. It stands for users' files, so it is never written again."""
    kept, source = read_vectors(FORMAT_1, TOY), read_vectors(affy.TOY_VECTORS, TOY)
    for name, values in vars(source).items():
        np.testing.assert_allclose(getattr(kept, name), values, atol=1e-9)


def test_unusable_vectors_are_refused(tmp_path):
    with np.load(FORMAT_1) as stored:
        changes = {
            "format version is 2": {"format_version": 2},
            "another CDF": {"cells": stored["cells"] + 1},
            "another chip": {"probe_sets": stored["probe_sets"][1:]},
            "negative variances": {"within": -stored["within"]},
        }
        for cause, change in changes.items():
            np.savez(tmp_path / "v.npz", **{**stored, **change})
            with pytest.raises(InputError, match=f"v.npz: .*{cause}"):
                read_vectors(tmp_path / "v.npz", TOY)
    with pytest.raises(InputError, match="one list with a normVec"):
        read_vectors(affy.TOY_CDF, TOY)


def test_a_cell_in_two_sets_keeps_both_values(tmp_path):
    backwards = Layout(("x",), 0, 0, np.array(["b", "a"]), np.array([2, 2]), np.array([5, 7, 3, 5]))
    probes, sets = np.arange(1.0, 5), np.array([1.0, 2])
    save_vectors(
        tmp_path / "v.npz", FrozenVectors(probes, probes, probes, probes, sets, sets, False), backwards
    )
    vectors = read_vectors(tmp_path / "v.npz", Layout.of(("x",), 0, 0, [("a", [3, 5]), ("b", [5, 7])]))
    assert (vectors.effect.tolist(), vectors.set_sd.tolist()) == ([3, 4, 1, 2], [2, 1])


@pytest.fixture
def summarize(tmp_path):
    """Writes the given arrays and runs fRMA on all there are; returns when each was last summarized."""
    frma, kept = Frma(TOY, read_vectors(FORMAT_1, TOY)), Kept(tmp_path / "kept")

    def run(arrays, estimator="single", batches=None):
        for name, data in arrays.items():
            (tmp_path / f"{name}.CEL").write_bytes(data)
        for shard in range(2):
            groups = share(find_cel_files(str(tmp_path)), estimator, batches, shard, 2)
            summarize_groups(groups, frma, estimator, kept)
        return {file.stem: (file.stat().st_ino, file.stat().st_mtime_ns) for file in kept.folder.iterdir()}

    return run, kept


def test_an_array_alone_equals_itself_among_others(summarize):
    (run, kept), cels = summarize, list(map(affy.xda_cel, affy.toy_scans()))
    first, alone = run({"a": cels[0]}), kept.load("a", "expression")
    assert run({"b": cels[1], "c": cels[0]})["a"] == first["a"]
    assert_array_equal(kept.load("c", "expression"), alone)
    run({"c": cels[2]})
    assert not np.allclose(kept.load("c", "expression"), alone)
    run({}, "bioconductor")
    assert not np.allclose(kept.load("a", "expression"), alone)


def test_a_new_array_redoes_only_its_batch(summarize, tmp_path):
    (run, _), cels = summarize, list(map(affy.xda_cel, affy.toy_scans()))
    table = tmp_path / "batches.csv"
    table.write_text("Sample;Batch\na;x\nb.CEL;x\nc;y\nd;Y\n")
    before = run(dict(zip("abc", cels, strict=False)), "batch", str(table))
    after = run({"d": cels[3]}, "batch", str(table))
    assert [name for name in "abc" if before[name] != after[name]] == ["c"]
    with pytest.raises(InputError, match="gives no batch for 'e'"):
        read_batches(str(table), ["a", "e"])


def test_bad_files_are_all_named_and_the_good_are_kept(summarize):
    (run, kept), good = summarize, affy.xda_cel(affy.toy_scans()[0])
    with pytest.raises(
        InputError, match=r"(?s)a\.CEL: the file is cut short.*b\.CEL: not a CEL.*exclude_arrays"
    ):
        run({"a": good[:5000], "b": b"text", "c": good})  # these names share a job
    assert len(kept.load("c", "expression")) == len(TOY.sizes)


def test_a_raw_archive_gives_one_file_per_wanted_sample(tmp_path):
    tar, samples = tmp_path / "GSE1_RAW.tar", tmp_path / "samples.tsv"
    names = [
        "GSM1_a.CEL.gz",
        "GSM1_a.CHP.gz",
        "gsm12.cel.gz",
        "GSM2_other_chip.CEL",
        "GSM3.CEL",
        "GSM3_b.CEL",
    ]
    tar.write_bytes(affy.tar_of(dict.fromkeys(names, b"")))
    samples.write_text("sample\tplatform\tfiles\n" + "".join(f"GSM{k}\tGPL1\t\n" for k in (1, 12, 3)))
    assert [cel.sample for cel in local_arrays(str(tar), str(samples), ["GSM3"])] == ["GSM1", "GSM12"]
    with pytest.raises(InputError, match="are both the sample GSM3"):
        local_arrays(str(tar), str(samples), [])
    with pytest.raises(InputError, match="exclude_arrays names 'GSM4'"):
        local_arrays(str(tar), str(samples), ["GSM4"])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"cel": "raw"}, "cel needs `summarization: rma or frma`"),
        ({"summarization": "rma", "expression": "x"}, "needs CEL files"),
        ({"summarization": "rma", "cel": "raw", "frozen_vectors": "v"}, "needs `summarization: frma`"),
        ({"summarization": "frma", "cel": "raw", "train_vectors": True}, "needs batches"),
        ({"summarization": "frma", "cel": "raw", "batches": "b"}, "batches is used only"),
        (
            {"summarization": "frma", "geo": "GSE1", "platform": "GPL96", "cdf": "c"},
            "No frozen vectors .* GPL96",
        ),
    ],
)
def test_configs_that_cannot_work_are_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        load_config({"cohorts": [{"name": "a", **keys}]})
