import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.errors import InputError
from survsieve.prediction.formula import Formula
from survsieve.prediction.nomogram import nomogram
from survsieve.prediction.patients import score_patients
from survsieve.prediction.terms import term_table
from survsieve.report.section import Section
from survsieve.report.sections.models import add_models

FILE = Path(__file__).parents[1] / "reference" / "model_format_1.json"
FROZEN = json.loads(FILE.with_name("model_format_1_scores.json").read_text())
MODEL, PATIENTS = Formula.load(FILE), pd.DataFrame(FROZEN["patients"])


def test_a_file_of_format_1_gives_the_scores_that_it_gave():
    found = score_patients(MODEL, PATIENTS, PATIENTS)
    pd.testing.assert_frame_equal(found, pd.DataFrame(FROZEN["scores"]), check_dtype=False, rtol=1e-12)
    assert found["note"].tolist() == ["", "", "baseline of all strata pooled"]


def test_one_patient_in_text_under_symbols_scores_as_among_others():
    together = score_patients(MODEL, PATIENTS, PATIENTS)
    text = PATIENTS[["site", "stage", "age"]].astype(str).map(str.swapcase).rename(columns=str.upper)[::-1]
    symbols = PATIENTS.rename(columns={f"ENSG{j}": symbol for j, symbol in enumerate("abcdef")}).iloc[:, ::-1]
    alone = pd.concat(
        [score_patients(MODEL, symbols.loc[[row]], text) for row in range(3)], ignore_index=True
    )
    pd.testing.assert_frame_equal(alone, together, check_exact=True)
    without_site = score_patients(MODEL, PATIENTS, PATIENTS.drop(columns="site"))
    assert without_site["score"].equals(together["score"]) and without_site.iloc[2].equals(together.iloc[2])


def test_the_printed_formula_and_the_nomogram_give_the_score(tmp_path):
    section = Section(tmp_path, "")
    add_models(section, MODEL, {}, {})
    section.save()
    blocks = json.loads((tmp_path / "section.json").read_text())["blocks"]
    printed = next(block["rows"] for block in blocks if block["kind"] == "table")
    values = PATIENTS.assign(**{"stage: II": PATIENTS["stage"] == "II"})
    by_hand = sum(
        float(weight) * (values[id_ or term] - float(centre)) for term, id_, weight, centre, _ in printed
    )
    found = score_patients(MODEL, PATIENTS, PATIENTS)
    assert (
        by_hand.tolist() == pytest.approx(found["score"].tolist(), abs=1e-5) and len(term_table(MODEL)) == 5
    )

    (age, stage, genes), (total,) = nomogram(MODEL)
    points = (
        np.interp(PATIENTS["age"], age.values, age.points) + stage.points[values["stage: II"].astype(int)]
    )
    points += np.interp(found["gene_score"], genes.values, genes.points)
    assert np.interp(points, total.points, total.values) == pytest.approx(found["score"].to_numpy())


def test_rescaling_removes_another_platforms_scale():
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 6)), columns=list("ABCDEF"))
    clinical = PATIENTS.iloc[[0] * 12].reset_index(drop=True)
    first, second = (
        score_patients(MODEL, own, clinical, rescale=True) for own in (features, 50 * features + 7)
    )
    pd.testing.assert_frame_equal(first, second)
    with pytest.raises(InputError, match="at least 10 patients"):
        score_patients(MODEL, PATIENTS, PATIENTS, rescale=True)


@pytest.mark.parametrize(
    ("features", "clinical", "message"),
    [
        (
            PATIENTS.drop(columns="ENSG1"),
            PATIENTS,
            "1 of the model's 3 features are not among the columns: B",
        ),
        (PATIENTS.assign(ENSG1=np.nan), PATIENTS, "missing .* column ENSG1"),
        (pd.concat([PATIENTS, PATIENTS], axis=1), PATIENTS, "several columns"),
        (PATIENTS, None, "needs the clinical column age"),
        (PATIENTS, PATIENTS.assign(stage="IV"), "one of I, II, not 'IV'"),
        (PATIENTS, PATIENTS.assign(age=" "), "age is missing for sample 0"),
        (PATIENTS, PATIENTS.assign(age="old"), "must hold numbers"),
        (PATIENTS, PATIENTS[:2], "no row for 1"),
        (PATIENTS, pd.concat([PATIENTS, PATIENTS]), "several rows"),
    ],
)
def test_patients_who_cannot_be_scored_are_refused(features, clinical, message):
    with pytest.raises(InputError, match=message):
        score_patients(MODEL, features, clinical)


def test_no_risk_is_given_beyond_the_follow_up():
    with pytest.raises(InputError, match="follow-up ends"):
        score_patients(MODEL, PATIENTS, PATIENTS, horizons=[1000])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda own: own.update(version=2, more=1), "version 2, newer"),
        (lambda own: own.pop("format"), "not a survsieve risk model"),
        (lambda own: own.pop("baseline"), "damaged: baseline"),
        (lambda own: own["features"]["coefficients"].pop(), "differ in length"),
        (lambda own: own["features"].update(centres=[float("nan")] * 3), "finite"),
        (lambda own: own["features"].update(centres=[True] * 3), "valid number"),
        (lambda own: own["clinical"][1]["levels"].append("III"), "each of its columns"),
        (lambda own: own["baseline"]["times"].reverse(), "must increase"),
        (lambda own: own.update(competing=None), "competing event"),
        (lambda own: own.update(family="binomial"), "does not suit"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, damage, message):
    content = json.loads(FILE.read_text())
    damage(content)
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        Formula.load(tmp_path / "model.json")


def test_a_file_may_be_saved_again_by_an_editor_but_not_cut_short(tmp_path):
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "model.json").write_text(FILE.read_text(), encoding, newline="\r\n")
        assert Formula.load(tmp_path / "model.json") == MODEL
    (tmp_path / "model.json").write_text(FILE.read_text()[:900])
    with pytest.raises(InputError, match="not JSON"):
        Formula.load(tmp_path / "model.json")
