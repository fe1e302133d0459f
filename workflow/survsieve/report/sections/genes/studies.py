"""Do the studies of a pool agree on its genes?"""

import pandas as pd

from survsieve.association.genes.store import Setting, display_names
from survsieve.report.figures.genes import estimate_words
from survsieve.report.figures.studies import studies_figure
from survsieve.report.section import Section
from survsieve.report.sections.words import (
    estimate_texts,
    how_many,
    joined,
)

TOP, NAMED = 15, 3
DISAGREE = 0.05  # the heterogeneity P-value
REFERENCES = {
    "dersimonian": "DerSimonian R, Laird N (1986). Meta-analysis in clinical trials. Control Clin Trials 7:177-188. "
    "doi:10.1016/0197-2456(86)90046-2",
    "higgins": "Higgins JPT, Thompson SG (2002). Quantifying heterogeneity in a meta-analysis. Stat Med 21:1539-1558. "
    "doi:10.1002/sim.1186",
}


def add_studies(
    section: Section, table: pd.DataFrame, lines: pd.DataFrame, setting: Setting, fdr: float
) -> None:
    """`lines` has the leading genes' estimates by study."""
    section.methods(
        "Each feature's effect was also estimated in each study alone, and these estimates were combined under random "
        "effects {dersimonian}, with I² {higgins} and Cochran's Q for heterogeneity. P-values and q-values are those "
        "of the stratified model, which has one effect for all studies.",
        **REFERENCES,
    )
    if lines.empty:
        return
    found = table[table["q_value"] <= fdr].sort_values("p_value", kind="stable")
    section.heading("Do the studies agree?")
    sentences = [
        "The estimates above take a gene to have one effect in all studies. The random-effects estimate lets it "
        "differ between them, and I² is the share of the studies' differences that chance does not explain. With "
        "few studies both are rough.",
        _agreement(section, found),
    ]
    if partial := int((table["studies"] < len(setting.studies)).sum()):
        sentences.append(
            f"{how_many(partial, 'gene is', 'genes are')} not in every study ("
            f"{(found['studies'] < len(setting.studies)).sum():,} of those found). They are tested in the studies "
            "that have them, and have no part in the signals, gene sets, gene lists and risk models."
        )
    section.text(" ".join(filter(None, sentences)))
    section.figure(
        studies_figure(table.loc[lines["row"].unique()], lines, setting.labels),
        "studies",
        "The genes with the smallest P-values, in each study and in all. They were chosen on these same studies, "
        "which makes the studies look more alike than they are. associations.tsv has every gene's effect by study.",
    )
    top = table.dropna(subset="effect").nsmallest(TOP, "p_value")
    shown = {
        "gene": display_names(top),
        "studies": top["studies"],
        f"{estimate_words(setting.labels)}, one effect": estimate_texts(top, setting.labels),
        "random effects": estimate_texts(top, setting.labels, "random_"),
        "I², %": top["i2"].round(),
        "heterogeneity P": top["heterogeneity_p_value"],
    }
    section.table(
        pd.DataFrame(shown), "The leading genes across the studies, with 95% intervals.", folded=True
    )


def _agreement(section: Section, found: pd.DataFrame) -> str:
    judged = found.dropna(subset="i2")
    if judged.empty:
        return ""
    uneven = judged[judged["heterogeneity_p_value"] < DISAGREE]
    among = f"{len(uneven):,} of the {len(judged):,} found" + " in several studies" * (
        len(judged) < len(found)
    )
    names = joined(display_names(uneven.head(NAMED)).tolist()) + ", among others" * (len(uneven) > NAMED)
    if len(uneven) > max(len(judged) / 4, 2):
        section.warning(f"The studies disagree on the size of many genes' effects: {among} ({names}).")
    if found.index[0] in uneven.index:
        name, gene = display_names(found.head(1)).iloc[0], found.iloc[0]
        section.answer("genes", f"The effect of {name} differs between the studies (I² {gene['i2']:.0f}%).")
    return (
        f"The studies differ (heterogeneity P < {DISAGREE:g}) for {among}{f' ({names})' if names else ''}; chance "
        f"alone would make that about {DISAGREE * len(judged):.2g}."
    )
