"""Whether any one gene tells what no other does; then the other selectors' lists, their overlap and their paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from survsieve.association.columns import estimate_name
from survsieve.association.genes.store import display_names
from survsieve.cohort.store import PreparedCohort
from survsieve.config.methods import Method, leading
from survsieve.data import Dataset
from survsieve.data.outcomes.outcome import Z95, Labels
from survsieve.io.atomic import read_json
from survsieve.io.tsv import read_table
from survsieve.report.figures.paths import path_figure
from survsieve.report.figures.style import panels
from survsieve.report.section import Section, number
from survsieve.report.sections.words import (
    joined,
    p_text,
    percent,
)
from survsieve.selection.fits import load_fits
from survsieve.selection.gene_table import GROUP_COLUMNS
from survsieve.selection.stability.frequencies import Frequencies

NAMED = 8  # genes in a sentence


@dataclass(frozen=True)
class GeneList:
    method: Method
    table: pd.DataFrame
    facts: dict[str, Any]


def add_gene_lists(
    section: Section,
    comparison: Section,
    cohort: PreparedCohort,
    methods: Sequence[Method],
    lists: Sequence[str],
    facts: Sequence[str],
    associations: str,
) -> None:
    """The lead method's list goes into `section`, and the others into `comparison`."""
    others = [
        GeneList(method, read_table(file, ["feature", "symbol"]), read_json(notes))
        for method, file, notes in zip(methods, lists, facts, strict=True)
    ]
    lead, outcome = others.pop(list(methods).index(leading(methods))), cohort.data.outcome
    section.answer("unique", answer := _answer(lead))
    section.heading("Does any one gene tell what no other does?")
    section.text(answer)
    if lead.method.leads:
        section.text(
            f"Each gene is tested with {_held_fixed(cohort.data)} held fixed (the method {lead.method.name}). "
            "That is far stricter than asking whether a gene goes with the outcome: genes that "
            "move together can stand in for one another, so an important gene can be missing here. "
            + lead.facts["guarantee"]
        )
    if getattr(outcome, "competing", None) is not None:
        section.text(
            "Selection is cause-specific: every list is about the hazard of the event itself, among patients who "
            "have had no event of either kind. A competing event ends a patient's follow-up, so a gene that "
            "predicts only the competing event is not sought."
        )
    if len(lead.table) and "own_z" in lead.table:
        _add_tested_genes(section, lead, read_table(associations, ["feature"]), outcome.labels)
    elif len(lead.table):
        _add_list(section, lead, folded=False)
    _add_groups(section, lead, folded=False)
    if others:
        _add_comparison(comparison, lead, others)


def _answer(lead: GeneList) -> str:
    names, fdr = _names(lead.table), getattr(lead.method, "fdr", None)
    if fdr is None:
        kept = (
            f"keeps {_listed(names)}; there is no telling what share is wrong" if names else "keeps no gene"
        )
        return f"This was not tested at a set error rate. Selection by {lead.method.phrase} {kept}."
    rate, groups = (
        f"at a false discovery rate of {percent(fdr)}",
        _group_table(lead.facts["groups"])["one of"],
    )
    if names:
        verb = "tells" if len(names) == 1 else "each tell"
        text = f"Yes: {_listed(names)} {verb} something that the other genes do not, {rate}."
        text += _cautions(lead.table)
    else:
        text = f"No single gene could be shown to, {rate}."
        if (closest := lead.facts["runners_up"]) and not len(groups):
            closest_names = _listed([symbol or feature for feature, symbol, _ in closest])
            text += f" Closest, but not findings: {closest_names} (best q-value {p_text(closest[0][2])})."
    if len(groups):
        first = _listed(groups.iloc[0].split(", "))
        more = f", as does one in each of {len(groups) - 1} more such groups" if len(groups) > 2 else ""
        more = more or (", as does one in another such group" if len(groups) == 2 else "")
        text += f" At least one of {first}, which are too alike to tell apart, does{more}."
    return text


def _cautions(table: pd.DataFrame) -> str:
    """For genes whose effect with the others held fixed is not what a curve of the gene alone would show."""
    if "own_z" not in table:
        return ""
    faint, text = table["own_z"].abs() < Z95, ""
    if turned := _names(table[table["reversed"] & ~faint]):
        text += f" For {_listed(turned)}, the effect with the other genes held fixed is the reverse of the gene's own."
    if hidden := _names(table[faint]):
        text += (
            f" Taken alone, {_listed(hidden)} show{'s' * (len(hidden) == 1)} no clear link with the outcome."
        )
    return text


def _add_tested_genes(section: Section, lead: GeneList, associations: pd.DataFrame, labels: Labels) -> None:
    table, effect = lead.table, estimate_name(labels)
    own = associations.set_index("feature").reindex(table["feature"])
    shown = {
        "gene": _names(table),
        "q-value": table["q_value"],
        "other genes held fixed": table["direction"],
        f"{effect.replace('_', ' ')} alone": own[effect].to_numpy(),
        "P-value alone": own["p_value"].to_numpy(),
        "reversed": table["reversed"].map({True: "yes", False: "no"}),
    }
    section.table(
        pd.DataFrame(shown),
        "What higher values of each gene go with when the other genes are held fixed, beside the gene's own effect "
        "with only the clinical variables held fixed (per standard deviation; for a feature with two values, from the "
        "lower to the higher). Reversed: the two point opposite ways.",
    )
    _add_list(section, lead, folded=True)


def _add_list(section: Section, own: GeneList, folded: bool) -> None:
    settled = "; ".join(f"{key} {number(value)}" for key, value in own.facts["settled"].items())
    shown = own.table.drop(columns="symbol") if (own.table["symbol"] == "").all() else own.table
    section.table(shown, f"{own.method.name}: {len(shown)} selected. {settled}", folded=folded)


def _add_groups(section: Section, own: GeneList, folded: bool) -> None:
    if own.facts["groups"]:
        caption = "groups of near copies. At least one member of each matters; direction is the first's."
        section.table(_group_table(own.facts["groups"]), f"{own.method.name}: {caption}", folded=folded)


def _add_comparison(section: Section, lead: GeneList, others: Sequence[GeneList]) -> None:
    section.heading("Other ways to select genes, for comparison")
    full, empty = [own for own in others if len(own.table)], [own for own in others if not len(own.table)]
    if full:
        rows = [
            (own.method.name, len(own.table), _listed(_names(own.table)), own.facts["guarantee"])
            for own in full
        ]
        section.table(
            pd.DataFrame(rows, columns=["method", "selected", "genes", "what it guarantees"]),
            "Choosing among these lists after seeing them voids any guarantee.",
        )
    if empty:
        section.text(f"Selected nothing: {', '.join(own.method.name for own in empty)}.")
        reasons = [(own.method.name, own.facts["why_empty"]) for own in empty]
        section.table(
            pd.DataFrame(reasons, columns=["method", "why"]), "Why those lists are empty.", folded=True
        )
    for own in others:
        if len(own.table):
            _add_list(section, own, folded=True)
        _add_groups(section, own, folded=True)
    if any("penalized_coef" in own.table for own in full):
        section.text(
            "direction is what higher values of the feature go with, given the rest of its list. penalized_coef is the "
            "coefficient (for survival, the log hazard ratio) per unit of the feature, shrunk toward zero."
        )
    sets = {own.method.name: set(own.table["feature"]) for own in (lead, *full) if len(own.table)}
    if len(sets) > 1:
        caption = "Features shared by each pair of lists; the diagonal is a list's length."
        section.figure(_overlap_figure(sets), "overlap", caption)


def _held_fixed(data: Dataset) -> str:
    strata = ["the strata"] if data.strata.any() else []
    return _listed(["all other genes", *(covariate.name for covariate in data.covariates), *strata])


def _names(table: pd.DataFrame) -> list[str]:
    return display_names(table).tolist()


def _listed(names: Sequence[str]) -> str:
    if len(names) > NAMED + 1:
        names = [*names[:NAMED], f"{len(names) - NAMED:,} more"]
    return joined(names)


def add_paths(
    section: Section, cohort: PreparedCohort, methods: Sequence[Method], fits: Sequence[str]
) -> None:
    """`fits` holds each method's fit file."""
    first = True
    for file in dict.fromkeys(fits):
        method = methods[list(fits).index(file)]
        if drawn := path_figure(fit := load_fits(file)[0], method, cohort.names):
            if first:
                section.heading("Along the path")
            caption = f"{method.name}: {drawn[1]}"
            if isinstance(fit, Frequencies) and fit.failed:
                caption += f" {fit.failed} half-samples could not be fitted and are left out."
            section.figure(drawn[0], f"path_{method.name}", caption)
            first = False


def _group_table(members: list[list[object]]) -> pd.DataFrame:
    table = pd.DataFrame(members, columns=GROUP_COLUMNS)
    table["one of"] = _names(table)
    return table.groupby("group").agg({"one of": ", ".join, "q_value": "first", "direction": "first"})


def _overlap_figure(lists: dict[str, set[str]]) -> Figure:
    side = 0.42 * len(lists) + 0.8
    figure, ((axes,),) = panels(1, 1, width=side + 1, height=side)
    shared = [[len(first & second) for second in lists.values()] for first in lists.values()]
    share = [
        [count / max(len(own), 1) for count in row] for row, own in zip(shared, lists.values(), strict=True)
    ]
    image = axes.imshow(share, cmap="Blues", vmin=0, vmax=1)
    for i, row in enumerate(shared):
        for j, count in enumerate(row):
            axes.text(j, i, count, ha="center", va="center", color="white" if share[i][j] > 0.6 else "black")
    axes.set_xticks(range(len(lists)), lists, rotation=40, ha="right")
    axes.set_yticks(range(len(lists)), lists)
    axes.grid(False)
    figure.colorbar(image, label="share of the row's list", shrink=0.8)
    return figure
