"""No result outlives what it was made from."""

import gzip
import os
import shutil
import time

import numpy as np
import pandas as pd
import pytest

from conftest import Workflow
from survsieve.io.freshness import check_records, note_run, stamp

COHORT = {
    "name": "c", "expression": "expression.csv", "clinical": "clinical.csv", "time": "time",
    "status": {"column": "dead", "event": [1], "censored": [0]},
}  # fmt: skip
SAMPLES = "results/cohorts/c/samples.tsv"


def write_clinical(folder, seed):
    """Always of one size and one time stamp."""
    times = np.random.default_rng(seed).integers(100, 999, 40)
    pd.DataFrame({"time": times, "dead": 1}).rename("s{}".format).to_csv(folder / "clinical.csv")
    os.utime(folder / "clinical.csv", (1e9, 1e9))
    return times.tolist()


@pytest.fixture
def study(workflow):
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 40))).add_prefix("s").rename("g{}".format)
    values.to_csv(workflow.folder / "expression.csv")
    write_clinical(workflow.folder, 0)
    return workflow


def samples(workflow):
    return pd.read_csv(workflow.folder / SAMPLES, sep="\t")


def test_an_input_with_an_equal_time_stamp_and_a_copy_without_records(study, tmp_path_factory):
    study({"cohorts": [COHORT]}, SAMPLES)
    times = write_clinical(study.folder, 1)
    study({"cohorts": [COHORT]}, SAMPLES)
    assert samples(study)["time"].tolist() == times
    assert "Nothing to be done" in study({"cohorts": [COHORT]}, SAMPLES).stdout

    copy = Workflow(tmp_path_factory.mktemp("copy") / "study")
    shutil.copytree(study.folder, copy.folder, ignore=shutil.ignore_patterns(".snakemake"))
    copy({"cohorts": [COHORT | {"subset": {"time": times[:5]}}]}, SAMPLES)
    assert samples(copy)["included"].sum() == 5


def test_results_from_another_folder_are_not_trusted(tmp_path):
    marker, results = tmp_path / "records" / "marker", tmp_path / "results"
    check_records(marker, results)
    note_run(marker, results)
    first = marker.read_text()
    check_records(marker, results)
    assert marker.read_text() == first
    (results / ".last-run").write_text("of another run")
    check_records(marker, results)
    assert marker.read_text() != first


@pytest.mark.parametrize("limit", [0, 10**6])
def test_a_stamp_sees_any_replacement(tmp_path, monkeypatch, limit):
    monkeypatch.setattr("survsieve.io.freshness.HASHED_BYTES", limit)
    stamps = set()
    for seed in range(2):
        write_clinical(tmp_path, seed)
        stamps |= {stamp(tmp_path), stamp(tmp_path)}
        time.sleep(0.02)
    assert len(stamps) == 2


def test_a_geo_file_replaced_by_hand_is_read_again(workflow):
    file = workflow.folder / "resources/geo/GSE1_series_matrix.txt.gz"
    file.parent.mkdir(parents=True)
    for field in ("first", "other"):
        lines = [
            "!Series_geo_accession\tGSE1",
            "!Sample_geo_accession\tGSM1",
            f"!Sample_characteristics_ch1\t{field}: 1",
        ]
        lines += ["!series_matrix_table_begin", "ID_REF\tGSM1", "!series_matrix_table_end", ""]
        file.write_bytes(gzip.compress("\n".join(lines).encode()))
        os.utime(file, (1e9, 1e9))
        workflow({"geo_url": "http://127.0.0.1:9"}, "results/geo/GSE1/fields.tsv")
        assert field in (workflow.results / "geo/GSE1/fields.tsv").read_text()


def test_outdated_files_are_set_aside_and_other_results_stay(study):
    folder = study.results / "cohorts"
    study({"methods": ["ebic"], "cohorts": [COHORT]}, "results/cohorts/c/selection/ebic.tsv")
    left = ["c/validation.tsv", "c/refits/genes.tsv"]
    for name in (*left, "other/validation.tsv", "c/arrays/vectors.npz"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("old")
    write_clinical(study.folder, 1)
    study(
        {"methods": [{"name": "new", "method": "ebic"}], "cohorts": [COHORT]},
        "results/cohorts/c/selection/new.tsv",
    )
    (aside,) = (study.results / "outdated").iterdir()
    for name in (*left, "c/selection/ebic.tsv"):
        assert (aside / "cohorts" / name).is_file() and not (folder / name).exists()
    assert all(
        (folder / name).is_file()
        for name in ("other/validation.tsv", "c/arrays/vectors.npz", "c/samples.tsv")
    )
