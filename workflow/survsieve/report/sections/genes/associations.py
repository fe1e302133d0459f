"""Is there anything beyond the clinical variables, and which genes go with the outcome?"""

import numpy as np
import pandas as pd

from survsieve.association.genes.store import SEPARATES, UNTESTED, Setting, display_names
from survsieve.config.evidence import Rerun
from survsieve.report.figures.curves import curves_figure
from survsieve.report.figures.genes import (
    estimate_words,
    forest_figure,
    short_names,
    unit_words,
    volcano_figure,
)
from survsieve.report.section import Section
from survsieve.report.sections.genes.words import CAUSE_SPECIFIC, given, outcome_words
from survsieve.report.sections.words import (
    estimate_texts,
    held_out_group,
    how_many,
    joined,
    literal,
    p_text,
    percent,
)

TOP, NAMED = 15, 3
LEAST_P = 0.005  # the scan may draw only 200 permutations, so a stricter level could never be met
REFERENCES = {
    "saddlepoint": "Skovgaard IM (1987). Saddlepoint expansions for conditional distributions. J Appl Probab "
    "24:875-887.",
}


def add_answers(
    section: Section, table: pd.DataFrame, setting: Setting, p_value: float, alpha: float, fdr: float
) -> None:
    found = table[table["q_value"] <= fdr].sort_values("p_value", kind="stable")
    about, test = outcome_words(setting) + given(setting), f"(permutation P = {p_text(p_value)})"
    if any_signal := p_value <= max(alpha, LEAST_P):
        verdict = "Yes" if p_value <= 0.05 else "Possibly"
        section.answer("any", f"{verdict}: taken together, the genes go with {about} {test}.")
    else:
        section.answer(
            "any",
            f"No clear evidence that the genes, taken together, go with {about} {test}. With {setting.information:,} "
            f"{setting.labels.information}, weak effects can be missed.",
        )
    if found.empty:
        shared = " The evidence may be spread over several." * (any_signal and len(table) > 1)
        section.answer(
            "genes",
            f"No single gene of the {len(table):,} stands out at a false discovery rate of {percent(fdr)}.{shared}",
        )
        return
    doubt = " The test of all genes together found nothing, so treat this with caution." * (not any_signal)
    section.answer(
        "genes",
        f"{len(found):,} of {len(table):,} genes, at a false discovery rate of {percent(fdr)}. "
        f"{_strongest(found, setting)}{doubt}",
    )


def _strongest(found: pd.DataFrame, setting: Setting) -> str:
    distinct = found[(found["symbol"] == "") | ~found["symbol"].duplicated()].head(NAMED)
    names, labels = display_names(distinct).tolist(), setting.labels
    first = distinct.head(1)
    if first["effect"].isna().all():
        size = labels.direction(first["z"].iloc[0])
    else:
        size = f"{estimate_words(labels)} {estimate_texts(first, labels)[0]}, {unit_words(first)}"
    return f"The strongest is {names[0]}: {size}" + (f"; then {joined(names[1:])}." if names[1:] else ".")


def add_genes(
    section: Section, table: pd.DataFrame, curves: pd.DataFrame, setting: Setting, fdr: float
) -> None:
    labels, estimated = setting.labels, table[table["effect"].notna()]
    found, top = table["q_value"] <= fdr, table[table["note"] != UNTESTED].nsmallest(TOP, "p_value")
    section.heading("Which genes go with the outcome")
    section.text(
        f"Each gene is tested on its own{given(setting)}. Of the genes with a q-value up to {fdr:g}, about "
        f"{percent(fdr)} at most are expected to be chance findings. Genes that move together share their "
        f"evidence, so a long list can be few different things, and an association is not a cause. "
        f"associations.tsv has every gene."
    )
    if setting.competing:
        section.text(CAUSE_SPECIFIC)
    if remarks := _remarks(table, found):
        section.text(" ".join(remarks))
    if len(estimated):
        caption = (
            f"Every gene's {estimate_words(labels)} and the evidence for it. Coloured genes have q ≤ {fdr:g}."
        )
        section.figure(volcano_figure(estimated, labels, fdr), "volcano", caption, lead=True)
    if top.empty:
        return
    if found.any():
        section.figure(
            forest_figure(top[top["q_value"] <= fdr], labels, shrunk=True),
            "forest",
            "The genes with the smallest P-values. The winners among many genes look stronger than they are; "
            "the diamonds are shrunk to allow for that.",
        )
        _add_curves(section, table[found], curves, setting)
    caption = "The genes with the smallest P-values" + (
        "." if found.any() else f"; none reaches q ≤ {fdr:g}."
    )
    section.table(_top_table(top, setting), caption, folded=True)


def _remarks(table: pd.DataFrame, found: pd.Series) -> list[str]:
    remarks = []
    if infinite := int((table["note"] == SEPARATES).sum()):
        remarks.append(
            f"{how_many(infinite, 'feature separates', 'features separate')} the outcome, as when no carrier of "
            f"a mutation has an event: these have a P-value but no finite ratio, and are not in the volcano plot."
        )
    if untested := int((table["note"] == UNTESTED).sum()):
        remarks.append(
            f"{how_many(untested, 'feature', 'features')} could not be tested, for lack of variation of their own."
        )
    if "ph_p_value" in table and len(changing := table[found & (table["ph_p_value"] < 0.01)]):
        names = joined(display_names(changing.nsmallest(NAMED, "p_value")).tolist())
        remarks.append(
            f"For {len(changing):,} of the {found.sum():,} associated genes "
            f"({names}{', among others' * (len(changing) > NAMED)}), the hazard ratio changes with time "
            f"(proportional-hazards P < 0.01); read it as an average over the follow-up."
        )
    return remarks


def _add_curves(section: Section, found: pd.DataFrame, curves: pd.DataFrame, setting: Setting) -> None:
    curves = curves[curves["row"].isin(found.index)]
    if curves.empty:
        return
    shown = found.loc[curves["row"].unique()]
    curves = curves.assign(gene=curves["row"].map(dict(zip(shown.index, short_names(shown), strict=True))))
    section.figure(
        curves_figure(curves, setting.time_unit, setting.competing, panel="gene"),
        "curves",
        f"Patients split at each top gene's median{' within their stratum' * setting.stratified}, or by its "
        f"two values, without adjustment, with 95% bands and the numbers at risk. These curves are in-sample: "
        f"the genes were chosen on these same patients, so the gaps will be smaller in new ones.",
    )


def _top_table(top: pd.DataFrame, setting: Setting) -> pd.DataFrame:
    labels = setting.labels
    columns = {
        "gene": display_names(top),
        f"{estimate_words(labels)} (95% interval)": estimate_texts(top, labels),
        "per": top["per"],
        "shrunk": np.exp(top["shrunk_effect"]) if labels.ratio else top["shrunk_effect"],
        "P": top["p_value"],
        "q": top["q_value"],
    }
    return pd.DataFrame(columns | ({"proportional-hazards P": top["ph_p_value"]} if setting.timed else {}))


def add_replication(
    section: Section, scheme: str, rerun: Rerun, table: pd.DataFrame, setting: Setting
) -> None:
    holdout = rerun.holdout
    where = f"patients with {held_out_group(holdout)}" if holdout else f"cohort {rerun.external}"
    section.heading(f"The top genes in {where}")
    known = table[table["same_sign"].notna()]
    if known.empty:
        causes = "".join(
            f": {note}" for note in table["test_note"].head(1) if note not in ("", UNTESTED, SEPARATES)
        )
        section.text(f"None of the top genes could be tested there{causes}.")
        return
    found = known[known["found"]]
    judged = found if len(found) else known
    kept = judged["same_sign"].astype(bool)
    which = "that stood out" if len(found) else "that came closest to standing out"
    summary = (
        f"Of the {how_many(len(judged), 'gene', 'genes')} {which} in {table['samples'].iloc[0]:,} other patients "
        f"and could be tested, {kept.sum():,} ({kept.mean():.0%}) kept their direction in the "
        f"{table['test_samples'].iloc[0]:,} {where if holdout else f'patients of {where}'}"
    )
    section.text(
        f"{summary}, who had no part in choosing them; {(kept & (judged['test_p_value'] < 0.05)).sum():,} did "
        f"so with P < 0.05. By chance half would keep it, but genes that move together stand or fall together, "
        f"so the share is rough."
    )
    if len(found) >= 10 and kept.mean() < 0.6:
        section.warning(f"{summary}, about what chance would give.")
    section.figure(
        forest_figure(known.head(TOP), setting.labels, {"": "where they were chosen", "test_": where}),
        f"replication-{scheme}",
        f"The top genes, chosen without the {where if holdout else 'external cohort'}. Each group has its own SD. "
        f"associations/{scheme}.tsv has them all.",
    )


def p_value_method(setting: Setting) -> str:
    if not setting.labels.ratio:
        return (
            "P-values are from t-tests, raised to a saddlepoint tail where neither the feature nor the residuals "
            "were near normal"
        )
    return (
        "P-values are from the likelihood ratio with a saddlepoint correction {saddlepoint}, which keeps them "
        "valid for rare and skewed features"
    )


def add_methods(section: Section, setting: Setting, fdr: float) -> None:
    sentences = [
        f"Each feature was tested on its own by {setting.model}{literal(given(setting))}.",
        "Patients were at risk from their time of entry." * setting.delayed_entry,
        "Competing events censored the follow-up, so hazards are cause-specific." * setting.competing,
        "Effects are per standard deviation, or between the values of a feature that has two.",
        f"{p_value_method(setting)}, and the false discovery rate was controlled at {percent(fdr)} {{bh}}.",
        "Proportional hazards were checked by a score test against transformed time {zph}." * setting.timed,
        "Effects were shrunk for selection by empirical Bayes, and the presence of any association was tested "
        "by permutation.",
    ]
    text = " ".join(filter(None, sentences))
    section.methods(text, **REFERENCES)
