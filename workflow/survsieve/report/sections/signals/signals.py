"""How many different things do the associated genes come down to, and do they hold elsewhere?"""

from dataclasses import dataclass

import pandas as pd

from survsieve.config.evidence import Rerun
from survsieve.data.outcomes.outcome import Labels
from survsieve.report.figures.curves import curves_figure
from survsieve.report.figures.genes import estimate_words
from survsieve.report.figures.signals import heat_map_figure
from survsieve.report.figures.style import GROUP_COLOURS
from survsieve.report.section import Section
from survsieve.report.sections.words import (
    estimate_texts,
    held_out_group,
    how_many,
    joined,
    p_text,
)

NAMED_SIGNALS, NAMED_GENES, DRAWN_SIGNALS = 3, 3, 6
HALVES = {"low score": GROUP_COLOURS["low"], "high score": GROUP_COLOURS["high"]}
BESAG = (
    "Besag J, Clifford P (1991). Sequential Monte Carlo p-values. Biometrika 78:301-304. "
    "doi:10.1093/biomet/78.2.301"
)


@dataclass(frozen=True)
class Found:
    """The tables of `signal_tables`, and how they were made."""

    signals: pd.DataFrame
    genes: pd.DataFrame
    curves: pd.DataFrame
    heat: pd.DataFrame
    labels: Labels
    p_value: float
    alpha: float
    folds: int
    at_limit: bool
    adjusted: bool
    time_unit: str


def add_signals(section: Section, found: Found) -> None:
    signals, labels = found.signals, found.labels
    section.heading("How many different things is that")
    _add_methods(section, found)
    if signals.empty:
        text = (
            f"None can be told from chance: the test of all genes together gives P = {p_text(found.p_value)}, and a "
            f"signal needs {found.alpha:g} or less."
            if found.p_value > found.alpha
            else f"None could be singled out, though the test of all genes together gives P = {p_text(found.p_value)}."
        )
        section.answer("signals", text)
        section.text(text)
        return
    section.answer("signals", _answer(found))
    section.text(
        "Genes that move together tell the same story. A signal is one gene, or the average of a group of such genes, "
        f"that goes with the outcome beyond the other signals{' and the clinical variables' * found.adjusted}. Its "
        f"score is turned so that a high one means a {labels.direction(1)}. The genes mark a signal and need not cause "
        "it, and with more samples a signal may split. signal_genes.tsv lists the members, and signal_scores.tsv "
        "each sample's scores."
    )
    shown = {"signal": signals["signal"], "genes": signals["size"]}
    for title, sign in (("high in a high score", 1), ("low in a high score", -1)):
        shown[title] = signals["signal"].map(lambda own, sign=sign: ", ".join(_lead(found, own, 5, sign)))
    if "gene_sets" in signals and any(signals["gene_sets"]):
        shown["rich in (genes)"] = signals["gene_sets"]
    shown["P"] = signals["p_value"].map(p_text)
    again = [
        "" if pd.isna(share) else f"{share * found.folds:.0f} of {found.folds}"
        for share in signals["found_again"]
    ]
    section.table(
        pd.DataFrame(shown).assign(
            **{_estimate_title(labels): estimate_texts(signals, labels), "found again": again}
        ),
        "P is the evidence for at least that many signals, and allows for the search among all genes. Each estimate "
        "is per standard deviation of the score, in one model with the other signals, and out of sample: the search "
        f"was repeated {found.folds} times, each time without the samples that it then scored. The last column counts "
        "the repeats that found much the same signal; where it is low, the members are uncertain.",
    )
    _add_curves(
        section,
        found.curves,
        signals,
        found.time_unit,
        "signal_curves",
        "each scored by a search that did not see their outcome",
    )
    section.figure(
        heat_map_figure(found.heat),
        "signal_members",
        "Each signal's lead genes, standardized within strata. Every panel has its own order of samples.",
    )


def _estimate_title(labels: Labels) -> str:
    return f"{estimate_words(labels)} (95% interval)"


def _lead(found: Found, signal: int, most: int, sign: int = 0) -> list[str]:
    own = found.genes[(found.genes["signal"] == signal) & (found.genes["weight"] * sign >= 0)]
    return own["symbol"].where(own["symbol"] != "", own["feature"]).drop_duplicates().head(most).tolist()


def _answer(found: Found) -> str:
    signals, parts = found.signals, []
    for own in signals.head(NAMED_SIGNALS).to_dict("records"):
        sign = 1 if found.genes["weight"][found.genes["signal"] == own["signal"]].iloc[0] > 0 else -1
        lead = _lead(found, own["signal"], NAMED_GENES, sign)
        words = joined(lead) if own["size"] == len(lead) else f"{own['size']:,} genes led by {joined(lead)}"
        words += f" ({found.labels.direction(sign)})"
        richest = own.get("gene_sets", "").split("; ")[0].rpartition(" (")[0]
        parts.append(words + f", rich in {richest}" * bool(richest))
    count = "At least " * found.at_limit + how_many(len(signals), "signal", "independent signals")
    listing = parts[0] if len(signals) == 1 else "; ".join(f"({k}) {part}" for k, part in enumerate(parts, 1))
    text = f"{count}{', above all' * (len(signals) > NAMED_SIGNALS)}: {listing}."
    if signals["effect"].isna().all():
        return text
    weak = signals["signal"][~_clear(signals)].astype(str).tolist()
    if len(weak) == len(signals):
        return f"{text} Cross-validation does not confirm {'it' if len(weak) == 1 else 'any of them'}."
    if weak:
        return f"{text} Cross-validation does not confirm signal{'s' * (len(weak) > 1)} {joined(weak)}."
    return f"{text} {'It holds' if len(signals) == 1 else 'Each holds'} in cross-validation."


def _clear(signals: pd.DataFrame) -> pd.Series:
    return (signals["effect"] > 0) & (signals["effect_p_value"] < 0.05)


def _add_curves(
    section: Section, curves: pd.DataFrame, signals: pd.DataFrame, unit: str, name: str, who: str
) -> None:
    if curves.empty:
        return
    titles = {
        number: f"Signal {number}: {lead.split(', ')[0][:18]}" + f" and {size - 1:,} more" * (size > 1)
        for number, lead, size in signals[["signal", "lead_genes", "size"]].head(DRAWN_SIGNALS).to_numpy()
    }
    drawn, incidence = curves.assign(title=curves["signal"].map(titles)), bool(curves["incidence"].iloc[0])
    section.figure(
        curves_figure(drawn.dropna(subset="title"), unit, incidence, "title", HALVES),
        name,
        f"{'Cumulative incidence' if incidence else 'Kaplan-Meier'} curves of the patients below and above the median "
        f"score of their stratum, {who}, with 95% bands and the numbers at risk. The curves are not adjusted.",
    )


def add_replication(
    section: Section, found: Found, rerun: Rerun, signals: pd.DataFrame, curves: pd.DataFrame
) -> None:
    if rerun.holdout:
        place, name = (
            f"the held-out samples with {held_out_group(rerun.holdout)}",
            "holdout",
        )
    else:
        place, name = f"cohort {rerun.external}", f"external_{rerun.external}"
    if signals.empty:
        if len(found.signals):
            section.text(f"Without {place} no signal is found, so there is none to test there.")
        return
    section.heading(f"The signals in {place}")
    if refusal := signals["note"].iloc[0]:
        section.answer("signals", f"The signals could not be tested in {place}.")
        section.text(f"No signal could be tested there: {refusal}.")
        return
    tested = signals[signals["effect"].notna()]
    text = (
        f"In {place}, {(tested['effect'] > 0).sum()} of {how_many(len(tested), 'signal', 'signals')}"
        f"{' found without them' * bool(rerun.holdout)} kept the same direction, {_clear(tested).sum()} with P < 0.05."
        if len(tested)
        else f"No signal's effect can be estimated in {place}."
    )
    section.answer("signals", text)
    section.text(text)
    shown = pd.DataFrame({"signal": signals["signal"], "lead genes": signals["lead_genes"]})
    shown["genes measured"] = [f"{a:,} of {b:,}" for a, b in signals[["measured", "size"]].to_numpy()]
    if rerun.holdout:
        shown["most like, in the whole cohort"] = [
            "" if pd.isna(alike) else f"signal {own:.0f} (r = {alike:.2f})"
            for own, alike in signals[["resembles", "correlation"]].to_numpy()
        ]
    shown[_estimate_title(found.labels)] = estimate_texts(signals, found.labels)
    shown["P"] = ["" if pd.isna(own) else p_text(own) for own in signals["effect_p_value"]]
    section.table(
        shown,
        f"Estimates in these {signals['samples'].iloc[0]:,} samples, per standard deviation of the score there, in one "
        "model with the other signals."
        + " The search was repeated without them, so these signals have numbers of their own."
        * bool(rerun.holdout),
    )
    _add_curves(section, curves, signals, found.time_unit, f"signal_curves_{name}", f"in {place}")


def _add_methods(section: Section, found: Found) -> None:
    text = (
        "Independent signals were sought stepwise. At each step the residuals of the model so far were permuted among "
        "samples of the same stratum and similar predicted outcome, to test the largest squared score statistic of any "
        "gene and the sums of their second and sixth powers, with sequential stopping {besag}. While the combined "
        f"P-value was at most {found.alpha:g}, the best supported gene or mean of correlated genes was added and the "
        "earlier signals were chosen again. Terms that only cancelled a part of another were not counted as signals."
    )
    if len(found.signals):
        text += f" Effects and curves come from {found.folds}-fold cross-validation of the search."
    section.methods(text, besag=BESAG)
