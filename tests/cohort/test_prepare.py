import numpy as np
import pandas as pd
import pytest
from scipy import stats

import geo_fixtures as fake
from survsieve.cohort.components import associations, principal_components
from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.base import parse
from survsieve.config.cohorts import Cohort
from survsieve.errors import InputError
from survsieve.io.geo.fetch import fetch_series, fetch_symbols

IDS = ["007", "NA", *(f"s{number}" for number in range(3, 13))]
SURVIVAL = {"time": "years", "status": {"column": "vital", "event": ["dead"], "censored": ["alive"]}}
NO_SURVIVAL = dict.fromkeys(SURVIVAL)


class Tables:
    """A user's two tables, to be edited and then prepared."""

    def __init__(self, folder):
        self.folder = folder
        values = np.random.default_rng(1).normal(8, 1, (20, 12)).round(3)
        self.expression = pd.DataFrame(values, [f"g{number}" for number in range(20)], IDS)
        columns = {
            "years": range(1, 13),
            "vital": ["dead", "alive"] * 6,
            "age": np.arange(12) ** 2 + 20,
            "site": list("abc") * 4,
        }
        self.clinical = pd.DataFrame(columns, IDS).astype(object)

    def prepare(self, **keys):
        files = {role: str(self.folder / f"{role}.csv") for role in ("expression", "clinical")}
        self.expression.to_csv(files["expression"])
        self.clinical.to_csv(files["clinical"], index_label="patient")
        settings = parse(Cohort, {"name": "c", **files, **SURVIVAL, **keys})
        cohort, samples, features = prepare_cohort(settings, files)
        self.reasons = samples.loc[~samples["included"]].set_index("sample")["reason"].to_dict()
        self.dropped = features.loc[~features["included"]].set_index("input")["reason"].to_dict()
        self.notes = " ".join(cohort.notes)
        return cohort

    def refuses(self, cause, **keys):
        with pytest.raises(InputError, match=cause):
            self.prepare(**keys)


@pytest.fixture
def tables(tmp_path):
    return Tables(tmp_path)


def test_samples_are_joined_by_id_in_any_order_case_and_orientation(tables):
    expected = tables.expression.T.to_numpy()
    tables.clinical = tables.clinical.iloc[::-1].rename(index=str.upper, columns=str.title)
    for _ in range(2):
        cohort = tables.prepare()
        assert cohort.samples.tolist() == IDS
        assert (
            cohort.data.y.tolist() == list(range(1, 13)) and cohort.data.event.tolist() == [True, False] * 6
        )
        np.testing.assert_array_equal(cohort.data.X, expected)
        tables.expression = tables.expression.T


def test_unmatched_samples_are_reported(tables):
    tables.clinical = tables.clinical.rename({"007": "7"})
    assert tables.prepare().data.n == 11
    assert tables.reasons == {"007": "not in the clinical table", "7": "not in the expression table"}
    tables.clinical.index = [f"z{name}" for name in IDS]
    tables.refuses("no sample id is in both tables.*'z007'.*'007'")


@pytest.mark.parametrize("which", ["clinical", "expression"])
def test_a_duplicate_id_is_an_error(tables, which):
    setattr(tables, which, getattr(tables, which).rename(index={"s4": "s3"}, columns={"s4": "s3"}))
    tables.refuses("more than one (sample with|row for) the id 's3'")


def test_an_ambiguous_id_column_or_orientation_is_asked_for(tables):
    tables.clinical["twin"] = IDS[::-1]
    tables.refuses("set id_column")
    assert tables.prepare(id_column="twin").data.y[0] == 12
    tables.expression = tables.expression.iloc[:12].set_axis(IDS)
    tables.refuses("set samples_in", id_column="patient")
    assert tables.prepare(id_column="patient", samples_in="rows").data.X[0, 1] == tables.expression.iloc[0, 1]


def test_status_is_never_guessed(tables):
    tables.clinical["vital"] = [1, 2, 2] * 4
    tables.refuses(
        r"holds '2'.*values are 2 \(8\), 1 \(4\)", status={"column": "vital", "event": 1, "censored": 0}
    )
    tables.clinical["censor"] = [0.0, 1.0, 1.0] * 4
    cohort = tables.prepare(status={"column": "censor", "event": [0], "censored": [1]})
    assert cohort.data.event.tolist() == [True, False, False] * 4


def test_status_is_trimmed_and_folded_and_missing_is_excluded(tables):
    tables.clinical["vital"] = ["Dead", "alive ", "NA", "lost"] + ["DEAD"] * 8
    assert tables.prepare(missing=["Lost"]).data.event.tolist() == [True, False] + [True] * 8
    assert tables.reasons == dict.fromkeys(["s3", "s4"], "vital is missing")


def test_a_dash_or_blank_with_a_meaning_is_not_missing(tables):
    tables.clinical = tables.clinical.assign(vital=["x", ""] * 6, receptor=list("++-") * 4)
    data = tables.prepare(status={"column": "vital", "event": "x", "censored": ""}, adjust="receptor").data
    assert (data.n, data.event.sum(), data.adjusters) == (12, 6, ("receptor: -",))


@pytest.mark.parametrize("writer", ["to_excel", "to_parquet"])
def test_linear_values_in_binary_formats(tables, writer):
    files = {role: str(tables.folder / f"{role}.xlsx") for role in ("expression", "clinical")}
    getattr(2**tables.expression.T, writer)(files["expression"])
    getattr(tables.clinical.infer_objects(), writer)(files["clinical"])
    cohort = prepare_cohort(Cohort(name="c", **files, **SURVIVAL), files)[0]
    assert cohort.samples.tolist() == IDS
    np.testing.assert_allclose(cohort.data.X, tables.expression.T)


def test_times(tables):
    tables.clinical.loc["s3", "years"] = 0
    assert tables.prepare().data.y[2] == 0
    assert tables.prepare(drop_time_zero=True).data.n == 11 and tables.reasons == {
        "s3": "follow-up time is 0"
    }
    for value, cause in (
        (-2, r"negative \(-2\) for sample 's3'"),
        (-1, "is -1 for sample 's3'.*code for missing"),
        (">5", "sample 's3' is '>5'"),
        ("inf", "'inf'"),
    ):
        tables.clinical.loc["s3", "years"] = value
        tables.refuses(cause)


def test_an_unknown_column_lists_the_known_ones(tables):
    tables.refuses("no clinical column 'yeers'. Did you mean 'years'.*'vital', 'age', 'site'", time="yeers")


def test_subset(tables):
    assert tables.prepare(subset={"site": ["A", "b"]}).data.n == 8
    assert set(tables.reasons.values()) == {"outside the subset of site"}
    tables.refuses(r"no sample has 'd'.*a \(4\)", subset={"site": "d"})


def test_covariates(tables):
    tables.clinical.loc["s3", "age"], tables.clinical.loc["s4", "site"] = "", "A"
    tables.clinical["stage"] = [1, 1, 2, 2, 3, 3] * 2
    cohort = tables.prepare(adjust=["Age", "stage"], categorical="stage", strata="site")
    assert cohort.data.adjusters == ("Age", "stage: 2", "stage: 3")
    assert cohort.data.adjust[2].tolist() == [29, 1, 0]
    assert cohort.data.strata.tolist() == [0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2]
    assert tables.reasons == {"s3": "age is missing"}
    assert tables.prepare().clinical["age"][:4] == [20, 21, None, 29]


def test_unusable_covariates(tables):
    tables.clinical = tables.clinical.assign(centre=list("xyz") * 4, organ="liver")
    tables.refuses("determined by the strata", adjust="centre", strata="site")
    tables.refuses("'organ' has one value", adjust="organ")
    tables.refuses("12 groups of 12 samples", strata="age")
    tables.clinical.loc["s3", "age"] = ">89"
    tables.refuses("'age' of sample 's3' is '>89'", adjust="age")


def test_continuous_and_binary_outcomes(tables):
    data = tables.prepare(**NO_SURVIVAL, family="gaussian", outcome="age").data
    assert (data.outcome.family, data.y[:3].tolist()) == ("gaussian", [20, 21, 24])
    outcome = {"column": "site", "case": "a", "control": ["b", "c"]}
    data = tables.prepare(**NO_SURVIVAL, family="binomial", outcome=outcome).data
    assert (data.outcome.family, data.y.tolist()) == ("binomial", [1, 0, 0] * 4)
    tables.refuses("does not list under case, control", **NO_SURVIVAL, family="binomial", outcome="site")


def test_the_outcome_cannot_be_a_feature(tables):
    tables.expression = tables.expression.rename({"g3": "Years"})
    tables.refuses("named like the outcome")


def test_remarks_are_passed_over_and_totals_are_refused(tables):
    values = tables.expression
    tables.expression = values.assign(remarks="checked")
    assert tables.prepare().data.X.shape == (12, 20) and "'remarks' were not used" in tables.notes
    tables.expression = pd.concat([values, values.sum().to_frame("Total").T])
    tables.refuses("totals")
    tables.expression = values.set_index("s3")
    tables.refuses("no column of feature ids")


def test_linear_values_are_logged_once(tables):
    logged = tables.expression
    tables.expression = 2 ** (logged + 4)
    np.testing.assert_allclose(tables.prepare().data.X, logged.T + 4)
    assert "transformed to log2(x)" in tables.notes
    assert tables.prepare(scale="log").data.X.max() > 10_000
    tables.expression.iloc[0, :2] = 0, -3
    assert tables.prepare().data.X[:2, 0].tolist() == [0, 0]
    assert "log2(x + 1), with negative values (1)" in tables.notes


def test_an_unclear_scale_is_asked_for(tables):
    tables.expression.iloc[0, 2] = 9876
    tables.refuses("scale is unclear.*'s3'")
    tables.expression["s3"] = 2 ** tables.expression["s4"]
    tables.refuses("look logged, but 's3' do not")


def test_constant_duplicated_and_missing_features(tables):
    values = tables.expression
    values.loc["g0"], values.loc["g2"] = 5.1, values.loc["g1"]
    values.iloc[3, :3], values.iloc[4, 0], values.iloc[5, 0], values.iloc[6] = np.nan, np.nan, -np.inf, np.nan
    tables.expression = values.rename({"g7": "2-Sep", "g8": "2-Sep"})
    data = tables.prepare().data
    sparse = "missing in over 20% of samples"
    assert tables.dropped == {
        "g0": "constant",
        "g2": "same values as an earlier feature",
        "g3": sparse,
        "g6": sparse,
    }
    assert data.features[:5].tolist() == ["g1", "g4", "g5", "2-Sep", "2-Sep (2)"]
    assert data.X[0, 1] == values.loc["g4"].median()
    for words in ("constant (1)", f"{sparse} (2)", "Missing values (2, in 2 features)", "look like dates"):
        assert words in tables.notes


def test_a_sample_without_values_is_excluded(tables):
    tables.expression["s5"] = np.nan
    assert tables.prepare().data.p == 20 and tables.reasons == {"s5": "most expression values are missing"}


def test_probes_to_genes(tables):
    tables.refuses("need gene symbols", collapse="average")
    values = tables.expression.iloc[:4].mul([1, 0.1, 1, 1], axis=0).add([0, 12, 0, 0], axis=0)
    tables.expression = values.copy()
    tables.expression.insert(0, "Gene Symbol", ["A", "A", "A///B", ""])
    assert tables.prepare().symbols.tolist() == ["A", "A", "A /// B", ""]
    for rule, expected in (("highest_mean", [1]), ("highest_variance", [0]), ("average", [0, 1])):
        data = tables.prepare(collapse=rule, multi_gene="drop").data
        assert data.features.tolist() == ["A", "g3"]
        np.testing.assert_allclose(data.X[:, 0], values.iloc[expected].mean())
    data = tables.prepare(collapse="average", multi_gene="first", drop_unannotated=True).data
    np.testing.assert_allclose(data.X, values.iloc[:3].mean().to_frame())


def test_filters_ignore_the_outcome(tables):
    values = tables.expression
    wanted = values[(values.mean(axis=1) >= 7.8) & (values.std(axis=1) >= 0.7)].std(axis=1).nlargest(5).index
    for years in (range(1, 13), range(12, 0, -1)):
        tables.clinical["years"] = years
        assert set(tables.prepare(min_mean=7.8, min_sd=0.7, top_variance=5).data.features) == set(wanted)
    tables.refuses(r"no feature is left.*mean below 99 \(20\)", min_mean=99)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"status": "vital"}, "list its values"),
        ({"status": None}, "time and status go together"),
        ({"status": {"column": "vital", "event": [True], "censored": [False]}}, "in quotes"),
        ({"status": {"column": "vital", "event": ["Dead"], "censored": ["dead"]}}, "under both"),
        ({"family": "gaussian"}, "takes outcome"),
        ({"outcome": "age"}, "needs family"),
        ({"adjust": ["years"]}, "covariates and the outcome"),
        ({"embedded": "gse10846"}, "keep one"),
        ({"geo": "../GSE1"}, "geo"),
    ],
)
def test_config_mistakes(tables, keys, cause):
    tables.refuses(cause, **keys)


def test_a_series_takes_a_users_values_and_further_columns(tmp_path):
    fields = [[f"Info: years: {i + 1}", "Info: vital: dead"] for i in range(4)]
    contents = {
        "series": fake.series_matrix(fields, {}),
        "expression": "gene,tumour 4,tumour 3,tumour 2,tumour 1\nA,4,3,2,0\n",
        "clinical": "gsm,age\nGSM2,20\nGSM1,10\nGSM4,45\nGSM3,30\n",
    }
    files = {role: str(tmp_path / role) for role in contents}
    for role, text in contents.items():
        (tmp_path / role).write_text(text)
    settings = Cohort(name="c", geo="GSE1234", adjust="age", **SURVIVAL)
    data = prepare_cohort(settings, files)[0].data
    assert np.column_stack([data.y, data.adjust, data.X]).tolist() == [
        [4, 45, 4],
        [3, 30, 3],
        [2, 20, 2],
        [1, 10, 0],
    ]


def test_summarized_arrays_are_never_logged_again(tables):
    tables.prepare()
    (tables.expression * 100).to_parquet(tables.folder / "arrays")
    files = {"arrays": str(tables.folder / "arrays"), "clinical": str(tables.folder / "clinical.csv")}
    settings = Cohort(name="c", cel="raw", summarization="rma", clinical="c", **SURVIVAL)
    np.testing.assert_array_equal(prepare_cohort(settings, files)[0].data.X, tables.expression.T * 100)


def test_the_embedded_cohort_shows_its_batch():
    cohort = prepare_cohort(Cohort(name="c", embedded="gse10846", strata=["arm"]), {})[0]
    assert (cohort.data.X.shape, cohort.data.event.sum()) == ((414, 3833), 165)
    assert np.bincount(cohort.data.strata).tolist() == [181, 233]
    table = associations(*principal_components(cohort.data.X), cohort.clinical)
    assert table.query("flagged")[["column", "component"]].to_numpy().tolist() == [
        ["arm", "PC1"],
        ["arm", "PC2"],
    ]


@pytest.mark.parametrize("n", [20, 80])
def test_components_and_their_tests_match_plain_references(n):
    rng = np.random.default_rng(n)
    X, age, site = rng.normal(size=(n, 60)), rng.normal(size=n), rng.choice(list("abc"), n)
    scores, shares = principal_components(X)
    left, singular, _ = np.linalg.svd(X - X.mean(axis=0))
    np.testing.assert_allclose(scores.abs(), abs(left[:, :5] * singular[:5]), atol=1e-8)
    np.testing.assert_allclose(shares, singular[:5] ** 2 / (singular**2).sum())
    clinical = {"age": [None, *age[1:]], "site": list(site), "id": list(map(str, range(n)))}
    found = (
        associations(scores, shares, clinical).query("component == 'PC2'").set_index("column")["p"].to_dict()
    )
    groups = [scores["PC2"][site == level] for level in "abc"]
    expected = {
        "age": stats.pearsonr(age[1:], scores["PC2"][1:]).pvalue,
        "site": stats.f_oneway(*groups).pvalue,
    }
    assert found == pytest.approx(expected)


def test_gse10846_from_a_mirror(shared_data, tmp_path):
    mirror = shared_data / "geo-mirror"
    with fake.serve({f"/{file.relative_to(mirror)}": file.read_bytes() for file in mirror.rglob("*.gz")}) as (
        url,
        _,
    ):
        files = {"series": str(fetch_series(url, "GSE10846", tmp_path))}
        assert fetch_symbols(url, "GSE10846", "GPL570", tmp_path)["1007_s_at"] == "DDR1 /// MIR4640"
    status = {"column": "Follow up status", "event": ["DEAD"], "censored": ["ALIVE"]}
    keys = {"name": "c", "geo": "GSE10846", "time": "Clinical info: Follow up years", "status": status}
    chop = {"subset": {"Chemotherapy": "CHOP-Like Regimen"}}
    for more, counts in ((chop, (181, 105)), ({"drop_time_zero": True}, (412, 163)), ({}, (414, 165))):
        cohort, samples, _ = prepare_cohort(Cohort(**keys, **more), files)
        assert (len(samples), cohort.data.n, cohort.data.event.sum()) == (420, *counts)
    tables = {"expression": "expression.tsv.gz", "clinical": "clinical.tsv"}
    twin = prepare_cohort(
        Cohort(**keys), {role: str(shared_data / "gse10846" / name) for role, name in tables.items()}
    )[0]
    np.testing.assert_array_equal(twin.data.X, cohort.data.X)
    np.testing.assert_array_equal(twin.data.y, cohort.data.y)
