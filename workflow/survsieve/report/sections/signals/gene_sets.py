"""Which of the user's gene sets go with the outcome?"""

import pandas as pd

from survsieve.report.figures.signals import gene_sets_figure
from survsieve.report.section import Section
from survsieve.report.sections.words import (
    how_many,
    joined,
    p_text,
    percent,
)

DRAWN, RUNNERS_UP, NAMED = 20, 5, 2


def add_gene_sets(section: Section, table: pd.DataFrame, fdr: float, note: str, few: bool) -> None:
    tested = table[table["q_value"].notna()]
    found = tested[tested["q_value"] <= fdr]
    section.heading("Gene sets")
    section.text(note)
    if few:
        section.warning(note)
    if tested.empty:
        return
    verdict = f"Of {how_many(len(tested), 'gene set', 'gene sets')}, {len(found) or 'none'} "
    verdict += f"stand{'s' * (len(found) < 2)} out at a false discovery rate of {percent(fdr)}"
    section.answer("signals", f"{verdict}.")
    if len(found):
        named = [
            f"{name} ({direction})" for name, direction in found[["set", "direction"]].head(NAMED).to_numpy()
        ]
        verdict += f"{', above all' if len(found) > NAMED else ':'} {joined(named)}"
    section.text(
        f"{verdict}. A set stands out if its genes go with the outcome, allowing for their correlation, and do so more "
        "than the cohort's other genes. Sets that share genes tend to stand out together."
    )
    if len(found) > 1:
        section.figure(
            gene_sets_figure(found.head(DRAWN), fdr),
            "gene_sets",
            "The strongest gene sets, coloured by what high expression of their genes goes with. Mixed sets have "
            "genes on both sides.",
        )
    shown = tested.head(max(len(found), RUNNERS_UP))
    columns = {"set": "set", "measured": "genes measured", "direction": "high expression goes with"}
    columns |= {"p_value": "P", "q_value": "q", "lead_genes": "lead genes"}
    shown = shown.assign(p_value=shown["p_value"].map(p_text), q_value=shown["q_value"].map(p_text))
    section.table(
        shown[list(columns)].rename(columns=columns),
        "The strongest sets; gene_sets.tsv has all.",
        folded=len(found) > RUNNERS_UP,
    )
    section.methods(
        "Each gene set was tested for a shift of its genes' score statistics in one direction and in both, with a "
        "Bonferroni correction for the two. In each case the P-value was the larger of a self-contained test, which "
        "allows for the correlation among the set's genes, and a normal-scores rank test against all other genes. "
        "Q-values are Benjamini and Hochberg's {bh}. Signals were labelled by hypergeometric over-representation of "
        "their members."
    )
