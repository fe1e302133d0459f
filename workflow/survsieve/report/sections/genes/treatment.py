"""Which genes and signals change a treatment's effect."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from survsieve.association.genes.store import ARMS, UNTESTED, Setting, display_names
from survsieve.report.figures.genes import estimate_words, forest_figure
from survsieve.report.section import Section
from survsieve.report.sections.genes.associations import TOP
from survsieve.report.sections.genes.words import CAUSE_SPECIFIC, given
from survsieve.report.sections.words import (
    estimate_texts,
    how_many,
    joined,
    literal,
    percent,
)

CAVEAT = (
    "Unless the treatment was assigned at random, this is not evidence that anyone benefits from it: the arms "
    "can differ in other ways, and those can change a gene's effect just as well."
)


def add_treatment(
    section: Section, genes: pd.DataFrame, signals: pd.DataFrame, facts: Mapping[str, Any], fdr: float
) -> None:
    setting, column, (reference, treated) = Setting(**facts["setting"]), facts["column"], facts["arms"]
    labels, unknown = setting.labels, setting.samples - reference["samples"] - treated["samples"]
    series = {f"{arm}_": f"{column} = {own['name']}" for arm, own in zip(ARMS, facts["arms"], strict=True)}
    section.heading("Which genes change the treatment's effect")
    section.text(f"{_verdict(genes, signals, column, fdr)} {CAVEAT}")
    if (genes["q_value"] <= fdr).any() or (signals["q_value"] <= fdr).any():
        section.finding(
            f"{_verdict(genes, signals, column, fdr)} Without randomization, this is not evidence of benefit."
        )
    sizes = [
        f"{own['samples']:,} patients" + (f", {own['events']:,} {labels.events}" if labels.events else "")
        for own in facts["arms"]
    ]
    section.text(
        f"The reference arm is {series['reference_']} ({sizes[0]}), and the other is {series['treated_']} "
        f"({sizes[1]}). {f'{unknown:,} patients whose arm is unknown are left out. ' * bool(unknown)}Each "
        f"model holds one gene, the arm and their product{given(setting)}. The interaction is the gene's "
        f"{estimate_words(labels)} in the other arm {'divided by' if labels.ratio else 'less'} that in the "
        f"reference arm. Interactions need about four times as many patients as main effects of the same size, "
        f"so finding none says little. interactions.tsv has every gene."
    )
    if setting.competing:
        section.text(CAUSE_SPECIFIC)
    if len(top := genes[genes["note"] != UNTESTED].nsmallest(TOP, "p_value")):
        section.figure(
            forest_figure(top, labels, series),
            "arms",
            f"Each arm's effect of the genes with the smallest interaction P-values, "
            f"{(top['q_value'] <= fdr).sum()} of them with q ≤ {fdr:g}. They were chosen for the gap between "
            f"the arms, so it looks wider than it is; among many genes, chance alone opens some.",
        )
        section.table(_table(top, "gene", series, setting), "The same genes.", folded=True)
    if len(signals):
        section.table(
            _table(signals, "signal", series, setting),
            "Each signal's effect by arm, per SD of its score. Signals were chosen on their effect in both "
            "arms together, which inflates it in each, but not on the difference.",
        )
    section.methods(
        f"Effect modification was tested by adding the treatment arm (reference: "
        f"{literal(reference['name'])}) and its product "
        "with a feature or a signal's score to the model. The false discovery rate was controlled {bh} among "
        "features and, separately, among signals.",
    )


def _verdict(genes: pd.DataFrame, signals: pd.DataFrame, column: str, fdr: float) -> str:
    parts = []
    for table, kind in ((genes, "gene"), (signals, "signal")):
        found = table[table["q_value"] <= fdr]
        names = joined(display_names(found.nsmallest(3, "p_value")).tolist())
        if len(found):
            parts.append(f"{how_many(len(found), kind, kind + 's')} ({'led by ' * (len(found) > 3)}{names})")
    which = (
        f"{joined(parts)} differs"
        if parts
        else f"no gene{' or signal' * bool(len(signals))} can be shown to differ"
    )
    return (
        f"At a false discovery rate of {percent(fdr)}, the effect of {which} between the treatment arms "
        f"({column})."
    )


def _table(rows: pd.DataFrame, kind: str, series: Mapping[str, str], setting: Setting) -> pd.DataFrame:
    labels = setting.labels
    by_arm = {
        f"{estimate_words(labels)}, {arm}": estimate_texts(rows, labels, prefix)
        for prefix, arm in series.items()
    }
    tests = {"interaction": estimate_texts(rows, labels), "P": rows["p_value"], "q": rows["q_value"]}
    return pd.DataFrame({kind: display_names(rows), **by_arm, **tests})


def named_signals(interactions: pd.DataFrame, signals: pd.DataFrame) -> pd.DataFrame:
    """Each under its number and its first lead gene. Both tables have a row per signal."""
    pairs = zip(signals["signal"], signals["lead_genes"], strict=True)
    return interactions.assign(symbol=[f"signal {number}: {genes.split(', ')[0]}" for number, genes in pairs])
