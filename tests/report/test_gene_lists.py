import json

import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.store import PreparedCohort
from survsieve.data import make_dataset
from survsieve.report.section import Section
from survsieve.report.sections.gene_lists import add_gene_lists
from survsieve.selection.fits import save_fits
from survsieve.selection.gene_table import write_selection
from survsieve.selection.registry import parse_method
from survsieve.selection.run import run_fit

SYMBOLS = np.array([f"G{j}" for j in range(40)])


def section_of(folder, effects, fdrs):
    generator = np.random.default_rng(0)
    X = generator.standard_normal((400, 40))
    X[:, 1], X[:, 3] = 0.7 * (X[:, 0] + X[:, 1]), X[:, 2]
    data = make_dataset(X, X[:, :3] @ effects + generator.standard_normal(400), "gaussian")
    methods = [parse_method({"name": f"crt{k}", "method": "crt", "fdr": fdr}) for k, fdr in enumerate(fdrs)]
    save_fits(folder / "fit", [run_fit(data, methods[0].fit, 1)])
    files = [(folder / f"{method.name}.tsv", folder / f"{method.name}.json") for method in methods]
    for method, own in zip(methods, files, strict=True):
        write_selection(*own, folder / "fit", method.as_json(), "gaussian", (data.feature_names, SYMBOLS))
    pd.DataFrame({"feature": range(40), "effect": 1.0, "p_value": 0.5}).to_csv(folder / "scan", sep="\t")
    section, cohort = Section(folder, "c"), PreparedCohort(data, np.arange(400).astype(str), SYMBOLS, {}, [])
    add_gene_lists(section, section, cohort, methods, *zip(*files, strict=True), folder / "scan")
    section.save()
    return json.loads((folder / "section.json").read_text())


@pytest.mark.parametrize(
    ("effects", "phrases"),
    [
        ([2, -0.7, 0], ["Yes: G0 and G1 each tell", "For G1, the effect", "is the reverse"]),
        ([0, 0, 1], ["No single gene", "too alike to tell apart"]),
        ([0.15, 0, 0], ["No single gene", "Closest, but not findings: G"]),
    ],
)
def test_the_answer_is_in_plain_words(tmp_path, effects, phrases):
    (answer,) = section_of(tmp_path, effects, [1e-5])["answers"]
    assert all(phrase in answer["text"] for phrase in phrases) and "crt" not in answer["text"]


def test_empty_lists_share_one_line(tmp_path):
    blocks = section_of(tmp_path, [0, 0, 0], [1e-5] * 3)["blocks"]
    assert {"kind": "text", "text": "Selected nothing: crt1, crt2."} in blocks
