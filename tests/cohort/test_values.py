"""Scales, new samples, and the genes and patients that two cohorts share."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.cohort.genes import Genes, match_genes, symbols_in
from survsieve.cohort.new_samples import on_training_scale, preparation_for
from survsieve.cohort.repeats import repeated_samples, shared_patients
from survsieve.cohort.sources.source import Measurements
from survsieve.errors import InputError
from survsieve.validation.matching import match_features

EDGER = json.loads((Path(__file__).parents[1] / "reference" / "counts.json").read_text())


def as_counts(study):
    means = np.exp(
        study.rng.uniform(1, 8, (60, 1)) + study.rng.normal(0, 0.5, (60, 40)) + study.rng.normal(0, 0.5, 40)
    )
    study.values = pd.DataFrame(study.rng.poisson(means), study.values.index, study.values.columns)


@pytest.mark.parametrize("logged", [False, True])
def test_counts_become_the_log_cpm_of_edger(study, logged):
    values = pd.DataFrame(EDGER["counts"], study.values.index, study.values.columns[:14])
    values.loc["N_unmapped"], values.loc["__no_feature"] = 10**6, 5000
    study.values = np.log2(values + 1) if logged else values
    data = study.prepare().data
    assert data.features.tolist() == values.index[:60][EDGER["kept"]].tolist()
    np.testing.assert_allclose(data.X.T, EDGER["log_cpm"], atol=1e-8, rtol=0)
    assert set(study.dropped.values()) == {"barely expressed", "the aligner's summary, not a gene"}


def test_an_empty_library_is_excluded(study):
    as_counts(study)
    study.values["S3"] = 0
    assert study.prepare().data.n == 39 and study.reasons == {"S3": "most expression values are missing"}


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("proportions", lambda x: x / 16),
        ("z-scores", lambda x: x - 8),
        ("log", lambda x: x),
        ("codes", lambda x: (x - 8).round()),
    ],
)
def test_other_values_are_used_as_they_are_and_called_what_they_are(study, kind, change):
    study.values = change(study.values)
    assert study.is_right().preparation["scale"] == kind


def new_samples(cohort, table, columns=None):
    record = cohort.preparation if columns is None else preparation_for(cohort, columns)
    columns = slice(None) if columns is None else columns
    names = cohort.data.features[columns].tolist()
    found, symbols = Measurements(table), cohort.symbols[columns].tolist()
    return on_training_scale(found, json.loads(json.dumps(record)), names, symbols, "new.csv")[0]


@pytest.mark.parametrize("kind", ["log", "linear", "counts"])
def test_a_new_sample_gets_its_training_values_alone_or_among_others(study, kind):
    if kind == "counts":
        as_counts(study)
    else:
        study.values.iloc[5, 7] = np.nan
        study.values = 2**study.values if kind == "linear" else study.values
    cohort, table = study.prepare(), study.values[::-1]
    np.testing.assert_allclose(new_samples(cohort, table), cohort.data.X, rtol=1e-12)
    among = new_samples(cohort, table, [5, 1, 9]).loc[["S7"]]
    pd.testing.assert_frame_equal(new_samples(cohort, table[["S7"]], [5, 1, 9]), among, check_exact=True)
    assert new_samples(cohort, table.drop(cohort.data.features[1])).iloc[:, 1].isna().all()
    other = {"log": lambda x: 2**x, "linear": np.log2, "counts": lambda x: 1e6 * x / x.sum()}[kind]
    with pytest.raises(InputError, match="on another scale"):
        new_samples(cohort, other(table[["S7"]]))


def test_new_samples_average_the_probes_that_training_averaged(study):
    study.values.insert(0, "symbol", [f"A{j // 2}" for j in range(60)])
    cohort = study.prepare(collapse="average", min_mean=7.9)
    np.testing.assert_allclose(new_samples(cohort, study.values.drop(columns="symbol")), cohort.data.X)


def test_symbols_within_ids():
    ids = [
        "YWHAE|14-3-3_epsilon",
        "AKT1 AKT2|Akt",
        "TP53|7157",
        "?|100130426",
        "ENSG00000141510.4|TP53",
        "1007_s_at",
    ]
    assert symbols_in(ids) == ["YWHAE", "AKT1 /// AKT2", "TP53", "", "TP53", ""]
    assert symbols_in(["brca1", "tp53_mut", "c1orf112", "hsa-let-7a"]) == ["BRCA1", "TP53", "C1orf112", ""]


@pytest.mark.parametrize(
    ("own", "other", "expected"),
    [
        (["ENSG00000000001.4"], ["ENSG00000000002.4", "ENSG00000000001.7"], [[1]]),
        (["OLD|501"], ["OLD|77", "NEW|501"], [[1]]),
        (["HLA-A", "tp53_mut"], ["TP53", "HLA.A"], [[1], []]),
        (["EGFR|EGFR_pY1068", "EGFR|EGFR"], ["EGFR"], [[], [0]]),
        (["unnamed (1)", "A", "A (2)"], ["unnamed (1)", "A", "A (2)"], [[], [1, 2], [1, 2]]),
        (["1", "2", "3"], ["1", "2", "3"], [[], [], []]),
    ],
)
def test_genes_match_by_what_they_are_and_never_by_position(own, other, expected):
    assert match_genes(*(Genes(ids, symbols_in(ids), [""] * len(ids)) for ids in (own, other))) == expected


def test_genes_without_a_symbol_match_by_entrez_id(study):
    labels = [["", "", "SAME", "SAME", *(f"A{j}" for j in range(56))], range(501, 561)]
    study.values.index = pd.MultiIndex.from_arrays(labels, names=["Hugo_Symbol", "Entrez_Gene_Id"])
    own = study.prepare()
    study.values = study.values[::-1].rename(index={"A7": "RENAMED"})
    values, found = match_features(own, study.prepare())
    assert found.all() and (values == own.data.X).all()


def test_shared_patients_are_found_under_other_ids_and_on_another_platform(study):
    own = study.prepare()
    study.rename([f"T{number}" for number in range(40)])
    study.values.iloc[:, 10:] = study.rng.normal(8, 1, (60, 30))
    study.values = (0.5 * study.values + study.rng.normal(0, 0.2, (60, 40)))[::-1]
    study.clinical["days"] = study.days + 1
    other = study.prepare()
    assert np.flatnonzero(shared_patients(own, other)).tolist() == list(range(10))
    # Equal ids alone mean nothing: many studies number their patients from 1.
    assert shared_patients(own, replace(other, samples=own.samples)).sum() == 10


@pytest.mark.parametrize("seed", range(10))
def test_subtypes_and_tied_outcomes_are_not_repeats(seed):
    rng = np.random.default_rng(seed)
    subtype, p = rng.integers(4, size=150), rng.choice([12, 40, 300])
    X = 2 * rng.normal(size=(4, p))[subtype] + rng.normal(size=(150, p))
    for outcome in (subtype % 2, rng.poisson(3 + 4 * subtype), rng.integers(100, size=150)):
        assert not len(repeated_samples(X, outcome))


def test_counts_with_points_between_thousands_are_not_taken_for_fractions(study):
    as_counts(study)
    study.values = study.values.map(lambda count: f"{count:,}".replace(",", "."))
    study.refuses("separate thousands")
