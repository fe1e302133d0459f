import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sksurv.metrics import integrated_brier_score

from survsieve.association.genes.replication import replicate_genes
from survsieve.association.genes.store import Setting, read_genes
from survsieve.association.signals.replication import replicate_signals
from survsieve.config.evidence import EvidenceKeys, Rerun
from survsieve.data import survival_array
from survsieve.io.tsv import write_table
from survsieve.report.section import Section
from survsieve.report.sections.genes import associations
from survsieve.report.sections.models import add_models
from survsieve.report.sections.signals import signals
from survsieve.validation.cohort_models import final_models, validate_models
from survsieve.validation.models import ModelAssessor
from survsieve.validation.reruns import noise_data
from survsieve.validation.splits import external_splits


def validated(cohort, other=None, **keys):
    keys = EvidenceKeys(**{"nested_folds": 0, "panel_genes": 4, "external": ["b"] if other else []} | keys)
    return keys, validate_models(cohort, keys, keys.validations.items(), lambda _: other, 1)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])  # the workflow's test draws the survival section
def test_real_genes_gain_over_the_clinical_model_and_beat_random_panels(make_cohort, family, tmp_path):
    cohort, other = (make_cohort(seed, 300, 60, family, 1.3) for seed in (0, 1))
    cohort.clinical["age"][:20] = [None] * 20
    keys, tables = validated(cohort, other, clinical_model=["age"])
    scores = tables["scores"].set_index("model")
    assert (scores.loc[["full", "panel"], "gain_low"] > 0).all() and scores.loc["panel", "random_as_good"] < 5
    models, fitted = final_models(cohort, keys, ["site"], tables["scores"], 1)
    assert models["panel"].validation[0]["gain"] == pytest.approx(scores.loc["panel", "gain"])
    assert [own.levels for own in models["full"].strata] == [("A",), ("B",)] and len(fitted) == 600
    section = Section(tmp_path, "")
    add_models(section, models["panel"], keys.validations, tables)
    section.save()
    assert "a clear gain" in json.loads((tmp_path / "section.json").read_text())["answers"][0]["text"]


def test_nested_c_is_a_half_on_permuted_outcomes(make_cohort):
    cohort = make_cohort(n=80, p=150)
    noise = (replace(cohort, data=noise_data(cohort.data, 1, draw)) for draw in range(12))
    scores = pd.concat(validated(own, nested_folds=3)[1]["scores"] for own in noise).query(
        "model != 'clinical'"
    )
    found = scores.groupby("model")["harrell_c"]
    assert ((found.mean() - 0.5).abs() < 3 * found.sem()).all()


def test_the_integrated_brier_score_matches_scikit_survival(make_cohort):
    other = make_cohort(seed=1)
    other = replace(other, data=replace(other.data, strata=0 * other.data.strata))
    assessor = ModelAssessor(external_splits(make_cohort(), other, ()), None, 1)
    assessor.run({"clinical": 0, "full": None}, with_random_panels=False)
    y, risks = (
        survival_array(other.data.event, other.data.y),
        assessor.predictions("full")[list(range(3, 23))],
    )
    expected = integrated_brier_score(y, y, 1 - risks.to_numpy(), assessor.steps)
    assert assessor.judge("full")[0]["integrated_brier"] == pytest.approx(expected * 19 / 20, abs=0.003)


def test_another_scale_changes_no_score_and_absent_genes_leave_none(make_cohort):
    own, other = make_cohort(adjusted=True), make_cohort(seed=1)
    moved = replace(other, data=replace(other.data, X=other.data.X * np.linspace(2, 40, 30) + 100))
    pd.testing.assert_frame_equal(validated(own, other)[1]["scores"], validated(own, moved)[1]["scores"])
    lacking = replace(other, data=other.data.keep(np.arange(20, 30)), symbols=other.symbols[20:])
    status = validated(own, lacking)[1]["scores"].set_index("model")["status"]
    assert "only 10 of the model's 30 features" in status["full"] and status["clinical"] == "ok"


@pytest.mark.parametrize("family", ["cox", "binomial", "gaussian"])
def test_the_genes_and_signals_say_why_a_cohort_was_refused(make_cohort, family, tmp_path):
    cohort, rerun = make_cohort(family=family, effect=2), Rerun(kind="external", external="b")
    splits, section = external_splits(cohort, cohort, ()), Section(tmp_path, "")
    shared = splits.data, splits.folds[0], splits.measured, cohort.names
    write_table(tmp_path / "genes.tsv", replicate_genes(*shared, 0.1, splits.refusal))
    genes = read_genes(tmp_path / "genes.tsv")
    associations.add_replication(section, "external-b", rerun, genes, Setting.of(cohort))
    tables = replicate_signals(*shared, np.empty((160, 0)), 0.1, 1, splits.refusal)
    signals.add_replication(section, None, rerun, **tables)
    section.save()
    blocks = json.loads((tmp_path / "section.json").read_text())["blocks"]
    texts = [block["text"] for block in blocks if block["kind"] != "heading"]
    assert len(texts) == 2 and all("are from patients of the training cohort" in text for text in texts)
    assert genes["same_sign"].isna().all() and genes["test_p_value"].isna().all()


@pytest.mark.parametrize(("low", "warned"), [(0.2, False), (0.45, True)])
def test_the_answer_names_missing_genes_and_only_a_clear_gap_in_risk(
    make_cohort, low, warned, tmp_path, monkeypatch
):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    cohort, other = make_cohort(), make_cohort(seed=1)
    keys, tables = validated(
        cohort, replace(other, data=other.data.keep(np.arange(1, 30)), symbols=other.symbols[1:])
    )
    tables["horizons"] = tables["horizons"].assign(
        predicted=0.3, observed=0.5, observed_low=low, observed_high=0.8
    )
    panel = final_models(cohort, keys, ["site"], tables["scores"], 1)[0]["panel"]
    add_models(section := Section(tmp_path, ""), panel, keys.validations, tables)
    section.save()
    answer = json.loads((tmp_path / "section.json").read_text())["answers"][0]["text"]
    assert "(1 not measured there)" in answer and ("risks do not hold" in answer) == warned
