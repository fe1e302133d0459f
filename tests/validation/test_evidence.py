import numpy as np
import pytest

from survsieve.config.base import parse
from survsieve.config.evidence import EvidenceKeys, Rerun
from survsieve.config.root import load_config
from survsieve.errors import Failure, InputError
from survsieve.models.refit import Refitter
from survsieve.selection.registry import parse_method
from survsieve.validation.evidence import gene_columns, lists_of, summarize
from survsieve.validation.noise import permute_outcome
from survsieve.validation.reruns import fit_reruns


@pytest.mark.parametrize("family", ["cox", "gaussian", "binomial"])
def test_noise_keeps_strata_and_adjusters_and_loses_the_genes(make_cohort, family):
    data = make_cohort(n=600, family=family, adjusted=True).data
    noise = permute_outcome(data, np.random.default_rng(1))
    real, permuted = (set(zip(d.strata, d.y, d.event, d.adjust[:, 0], strict=True)) for d in (data, noise))
    assert real == permuted
    tie_to_age = [np.corrcoef(d.X[:, 2], d.adjust[:, 0])[0, 1] for d in (data, noise)]
    assert tie_to_age[1] == pytest.approx(tie_to_age[0], abs=0.03)
    before, after = (Refitter(d).fit(np.arange(3)) for d in (data, noise))
    assert abs(before.coef[0]) > 6 * before.standard_error[0]
    assert (np.abs(after.coef[:3]) < 3 * after.standard_error[:3]).all()


def test_true_genes_return_and_noise_rarely_finds_them(make_cohort):
    cohort, method = make_cohort(adjusted=True), parse_method("cv")
    reruns = {
        kind: lists_of(fit_reruns(cohort, Rerun(kind=kind, count=8), [method.fit], 1, range(8))[0], method)
        for kind in ("repeats", "noise")
    }
    assert gene_columns([0, 1], reruns, {})["return_rate"] == [1, 1]
    assert len({tuple(genes) for genes in reruns["repeats"]}) > 1
    assert np.mean([0 in genes for genes in reruns["noise"]]) < 0.5


def test_only_reruns_that_cannot_differ_are_skipped(make_cohort):
    cohort, kinds = make_cohort(), [parse_method(name).fit for name in ("ebic", "cv")]
    seeds, noise = (
        fit_reruns(cohort, Rerun(kind=kind, count=3), kinds, 1, range(3)) for kind in ("repeats", "noise")
    )
    assert [len(set(map(id, fits))) for fits in (*seeds, *noise)] == [1, 3, 3, 3]


def test_rates_agreement_and_failures_are_counted():
    reruns = {
        "repeats": [np.array([5, 2]), np.array([5]), Failure("too few events")],
        "noise": [np.array([1, 2, 3]), np.array([])],
    }
    columns = gene_columns([5, 2], reruns, {"a": [2, 5], "b": [5]})
    assert columns == {"return_rate": [1, 0.5], "also_selected_by": ["a, b", "a"]}
    row = summarize([5, 2], reruns)
    assert (row["always_return"], row["noise_mean"], row["noise_as_long"], row["failed_reruns"]) == (
        1,
        1.5,
        1,
        1,
    )
    assert gene_columns([], reruns, {}) == {"return_rate": [], "also_selected_by": []}


def test_each_part_can_be_switched_off():
    keys = EvidenceKeys(repeats=0, permutations=0, nested_folds=0)
    assert not keys.controls and not keys.validations
    keys = parse(EvidenceKeys, {"holdout": {"column": "year", "value": 2005}, "external": "b"})
    assert list(keys.validations) == ["nested", "holdout", "external-b"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"nested_folds": 1}, "2 or more"),
        ({"panel_genes": 0}, "panel_genes"),
        ({"holdout": {"column": "treated", "value": [True]}}, "in quotes"),
        ({"external": "a"}, "another cohort"),
        ({"external": "b"}, "another cohort"),
    ],
)
def test_unusable_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load_config({"cohorts": [{"name": "a", "embedded": "gse10846", **keys}]})
