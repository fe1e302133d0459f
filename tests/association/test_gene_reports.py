import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from association_examples import GENES, dataset, patients
from survsieve.association.genes.interactions import Treatment, interactions, treatment_tables
from survsieve.association.genes.profile import find_gene, profile, top_curves
from survsieve.association.genes.replication import replicate_genes
from survsieve.association.genes.scan import gene_effects, scan
from survsieve.association.genes.store import Setting, read_genes
from survsieve.association.null import LEAST_DRAWS
from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.data import make_dataset
from survsieve.errors import InputError
from survsieve.io.tsv import read_table, write_table
from survsieve.report.section import Section
from survsieve.report.sections.genes import associations
from survsieve.report.sections.genes.page import gene_page
from survsieve.report.sections.genes.treatment import add_treatment

SYMBOLS = np.array(["$TP53$", "", "MYC", "MYC", "HLA-A///HLA-B", "=1+1"])


def cohort_of(model="efron", **clinical):
    table = patients()
    clinical = {"arm": table["arm"].tolist()} | clinical
    return PreparedCohort(dataset(table, model), table.index.to_numpy(str), SYMBOLS, clinical, [])


@pytest.fixture
def section(tmp_path, monkeypatch):
    """Figures are built but not rendered, which is most of their cost."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    return Section(tmp_path, "Cohort")


def saved(section):
    section.save()
    return json.loads((section.folder / "section.json").read_text())


def stored(table, folder, read=read_genes):
    write_table(folder / "table.tsv", table)
    return read(folder / "table.tsv")


@pytest.mark.parametrize(
    ("arms", "names"),
    [
        ((1.0, 0.0), ("0", "1")),
        ((10, 5), ("5", "10")),
        (("Drug", "placebo"), ("placebo", "Drug")),
        (("chemo", "No chemo"), ("No chemo", "chemo")),
        (("Chemo", "no_chemo"), ("no_chemo", "Chemo")),
        (("R-CHOP", "CHOP"), ("CHOP", "R-CHOP")),
        (("YES", "NO", "yes ", None, "no"), ("NO", "YES")),
    ],
)
def test_the_reference_arm_is_the_untreated_one(arms, names):
    treatment = Treatment.of(cohort_of(Therapy=list(arms) * (150 // len(arms))), "therapy")
    assert treatment.names == names and treatment.treated[:2].tolist() == [True, False]
    assert treatment.known.sum() == (120 if None in arms else 150)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["a", "b", "c"] * 50, "two arms.*a .50"),
        ([None] * 150, "has none"),
        (patients()["event"].tolist(), "outcome itself"),
    ],
)
def test_a_treatment_needs_two_arms(values, message):
    with pytest.raises(InputError, match=message):
        Treatment.of(cohort_of(therapy=values), "therapy")


@pytest.mark.parametrize("model", ["efron", "binomial", "gaussian"])
def test_an_arm_that_is_already_an_adjuster_counts_once(model):
    data, treated = dataset(patients(), model), patients()["arm"].to_numpy() == 1
    twice = replace(data, adjust=np.column_stack([data.adjust, treated]))
    pd.testing.assert_frame_equal(interactions(twice, treated), interactions(data, treated), rtol=1e-6)


def test_the_treatment_section_names_the_reference_and_the_caveat(section):
    cohort = cohort_of("gaussian", therapy=[None, *np.where(patients()["arm"][1:], "drug", "placebo")])
    treatment = Treatment.of(cohort, "therapy")
    tables = treatment_tables(cohort, treatment, pd.DataFrame({"signal_1": cohort.data.X[:, 0]}))
    assert tables["signals"]["effect"][0] == pytest.approx(tables["genes"]["effect"][0])
    facts = {
        "column": "therapy",
        "arms": treatment.counts(cohort.data),
        "setting": Setting.of(cohort).as_dict(),
    }
    add_treatment(section, *(stored(table, section.folder) for table in tables.values()), facts, 0.1)
    text = str(saved(section))
    assert (
        "reference arm is therapy = placebo" in text
        and "at random" in text
        and "$TP53$) and 1 signal" in text
    )


def test_held_out_outcomes_have_no_say_in_the_top_genes(section):
    generator = np.random.default_rng(4)
    X, train = generator.normal(size=(200, 300)), np.arange(200) < 120
    y, measured = X[:, 0] + X[:, 1] + generator.normal(size=200), np.arange(300) != 1
    kept, flipped = (
        replicate_genes(make_dataset(X, own, "gaussian"), (train, ~train), measured, np.full(300, ""), 0.01)
        for own in (y, np.where(train, y, -y))
    )
    assert (
        kept["feature"].equals(flipped["feature"]) and len(kept) == 50 and 1 not in kept["feature"].tolist()
    )
    assert (
        kept["feature"][kept["found"]].tolist() == [0] and (kept["same_sign"] != flipped["same_sign"]).all()
    )
    assert kept["test_effect"][0] == pytest.approx(
        np.polyfit(X[120:, 0] / X[120:, 0].std(ddof=1), y[120:], 1)[0]
    )
    rerun, setting = Rerun(kind="external", external="other"), Setting.of(cohort_of("gaussian"))
    associations.add_replication(section, "external-other", rerun, stored(flipped, section.folder), setting)
    assert "0 (0%) kept their direction in the 80 patients of cohort other" in str(saved(section))


@pytest.mark.parametrize(
    ("model", "scale", "fdr", "expected"),
    [
        ("efron_entry", 1, 0.1, "The strongest is $TP53$: hazard ratio"),
        ("binomial", 1, 0.1, "The strongest is $TP53$: odds ratio"),
        ("gaussian", 1, 1e-99, "No single gene"),
        ("efron", 0, 0.1, "No single gene"),
    ],
)
def test_the_section_answers_whatever_is_found(section, model, scale, fdr, expected):
    cohort = cohort_of(model)
    data, setting = replace(cohort.data, X=cohort.data.X * scale), Setting.of(cohort)
    result = scan(data, 1, SYMBOLS)
    table, curves = (
        stored(result.table, section.folder),
        stored(top_curves(data, result.table), section.folder, read_table),
    )
    associations.add_answers(section, table, setting, result.p_value, 0.1, fdr)
    associations.add_genes(section, table, curves, setting, fdr)
    content = saved(section)
    any_signal, genes = (answer["text"] for answer in content["answers"])
    assert (
        any_signal.startswith("Yes" if scale else "No")
        and "age, stage and the strata" in any_signal
        and expected in genes
    )
    assert [block["file"] for block in content["blocks"] if block.get("lead")] == ["volcano.png"] * scale
    assert ("in-sample" in str(content)) == (model == "efron_entry")


@pytest.mark.parametrize(
    ("wanted", "rows"), [("myc", [3, 2]), ("NULL", [1]), ("hla-b", [4]), ("HLA-A___HLA-B", [4])]
)
def test_a_gene_is_found_by_id_or_symbol_in_any_case(wanted, rows):
    table = pd.DataFrame({"feature": GENES, "symbol": SYMBOLS, "p_value": np.linspace(1, 0, 6)})
    assert find_gene(table, wanted) == rows
    with pytest.raises(InputError, match="no gene 'MYK'; near names are 'MYC'"):
        find_gene(table, "MYK")


@pytest.mark.parametrize(("model", "panels"), [("breslow_entry", 3), ("binomial", 2)])
def test_a_genes_page_has_the_tables_estimate(model, panels):
    cohort = cohort_of(model)
    table, gene = gene_effects(cohort.data, SYMBOLS), profile(cohort.data, 0)
    assert gene.models["effect"].iloc[-1] == pytest.approx(table["effect"][0])
    page = gene_page(table.loc[[0]], gene, Setting.of(cohort))
    assert len(page.axes) == panels and f"{np.exp(table['effect'][0]):.2f}" in page.get_supxlabel()


def test_a_period_is_the_model_on_that_part_of_the_follow_up():
    table = patients()
    middle = profile(dataset(table, "efron"), 3).periods.iloc[1]
    table = table[table["time"] > middle["start"]]
    cut = table.assign(
        event=table["event"] * (table["time"] <= middle["end"]), time=table["time"].clip(upper=middle["end"])
    )
    assert middle["effect"] == pytest.approx(gene_effects(dataset(cut, "efron"))["effect"][3])


def test_the_smallest_permutation_p_value_is_evidence_at_any_level(section):
    cohort = cohort_of("gaussian")
    associations.add_answers(
        section, gene_effects(cohort.data), Setting.of(cohort), 1 / LEAST_DRAWS, 1e-4, 0.1
    )
    any_signal, genes = (answer["text"] for answer in saved(section)["answers"])
    assert any_signal.startswith("Yes") and "caution" not in genes
