"""How well each method's list predicts samples that had no part in choosing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from survsieve.config.evidence import Rerun
from survsieve.config.methods import Method
from survsieve.data.outcomes.outcome import Labels
from survsieve.data.outcomes.survival import with_unit
from survsieve.report.figures.curves import curves_figure
from survsieve.report.figures.style import colour
from survsieve.report.figures.validation import calibration_figure, scores_figure
from survsieve.report.section import Section
from survsieve.report.sections.words import (
    gain_verdict,
    held_out_group,
    interval,
)

LABELS = {
    "uno_c": "Uno's C",
    "auc": "AUC",
    "brier": "Brier score",
    "brier_without_genes": "Brier without genes",
    "rmse": "RMSE",
    "rmse_without_genes": "RMSE without genes",
    "calibration_slope": "calibration slope",
    "clinical": "clinical model",
    "combined": "clinical and genes",
}


@dataclass(frozen=True)
class Scheme:
    name: str
    rerun: Rerun
    scores: pd.DataFrame
    calibration: pd.DataFrame
    curves: pd.DataFrame
    notes: list[str]

    @property
    def title(self) -> str:
        return scheme_title(self.rerun)


def scheme_title(rerun: Rerun) -> str:
    if holdout := rerun.holdout:
        return f"Held-out samples with {held_out_group(holdout)}"
    if rerun.kind == "studies":
        return "Each study left out in turn"
    return f"External cohort {rerun.external}" if rerun.external else "Nested cross-validation"


def curves_caption(incidence: bool) -> str:
    return (
        f"{'Cumulative incidence (Aalen-Johansen)' if incidence else 'Kaplan-Meier curves'} of risk groups, with "
        "95% bands and numbers at risk. Each patient's group comes from a model that never saw them, split at its "
        "training samples' median score within the stratum."
    )


def add_validation(
    section: Section, scheme: Scheme, methods: Sequence[Method], labels: Labels, clinical_model: Sequence[str]
) -> None:
    section.heading(f"Validation of the gene lists: {scheme.title[0].lower()}{scheme.title[1:]}")
    scores = scheme.scores[scheme.scores["status"] == "ok"]
    for row in scheme.scores[scheme.scores["status"] != "ok"].itertuples():
        section.text(f"{row.method} has no score: {row.status}.")
    if scores.empty:
        section.finding(f"{scheme.title}: no method has a score; {scheme.scores['status'].iloc[0]}.")
        return
    key, label = labels.headline, labels.headline_name
    # Without clinical columns or adjusters the comparison is with chance, which the headline score already is.
    compared = bool(clinical_model) or bool(scores["adjusters"].any())
    # The first method, and the first with any genes. Quoting the best would be a selection of its own.
    listed = 2 * scores["empty_lists"] < scores["folds"]
    for position in sorted({0, int(listed.to_numpy().argmax())}):
        section.finding(_finding(scheme, scores.iloc[position], key, label, compared))
    for note in scheme.notes:
        if note.startswith("Warning"):
            section.finding(f"{scheme.title}. {note}")
    section.text(" ".join([_design(scheme.rerun, scores.iloc[0], labels), *scheme.notes]))
    section.table(_table(scores, key, label, compared), _caption(scores, labels, clinical_model, compared))
    colours = {method.name: colour(method) for method in methods}
    section.figure(
        scores_figure(scores, key, label, labels.chance, compared, colours),
        f"scores_{scheme.name}",
        "Estimates with 95% intervals. The dashed line is chance" + (", or no gain." if compared else "."),
    )
    useful = scores.loc[listed, "method"].tolist()
    _add_predictions(section, scheme, {name: colours[name] for name in useful}, labels, scores.iloc[0])


def predicted_name(labels: Labels, row: Any) -> str:
    return f"risk by {with_unit(row['horizon'], row['time_unit'])}" if "horizon" in row else labels.predicted


def _add_predictions(
    section: Section, scheme: Scheme, colours: dict[str, str], labels: Labels, first: Any
) -> None:
    if not colours:
        return
    what = predicted_name(labels, first)
    section.figure(
        calibration_figure(scheme.calibration, colours, what),
        f"calibration_{scheme.name}",
        "Calibration in groups of similar prediction, with 95% intervals. On the dashed line, predictions hold.",
    )
    curves = scheme.curves[scheme.curves["method"].isin([*colours, "adjusters alone", "clinical model"])]
    if len(curves):
        incidence, caption = bool(first["competing_events"]), ""
        if (curves["method"] == "adjusters alone").any():
            curves = curves.replace({"method": {name: f"{name} and adjusters" for name in colours}})
            caption = " The genes earn only the separation beyond that of the adjusters alone."
        section.figure(
            curves_figure(curves, first["time_unit"], incidence),
            f"risk_groups_{scheme.name}",
            curves_caption(incidence) + caption,
        )


def _finding(scheme: Scheme, row: Any, key: str, label: str, compared: bool) -> str:
    text = f"{scheme.title}: {row['method']} "
    if 2 * row["empty_lists"] >= row["folds"]:
        text += "has no feature to predict with"
        if row["empty_lists"] < row["folds"]:
            text += f" in {row['empty_lists']:.0f} of {row['folds']:.0f} folds"
        return text + (f"; the clinical model reaches {label} {row['clinical']:.3f}." if compared else ".")
    text += "with the adjusters " * bool(row["adjusters"]) + (
        f"reaches {label} {row[key]:.3f} (95% interval {row[key + '_low']:.3f} to {row[key + '_high']:.3f})."
    )
    if compared and pd.notna(row["gain"]):
        text += (
            f" The clinical model alone reaches {row['clinical']:.3f}, and with the genes {row['combined']:.3f}, "
            f"a change of {interval(row, 'gain', '+')}: {gain_verdict(row)}."
        )
    return text


def _design(rerun: Rerun, row: Any, labels: Labels) -> str:
    tested = f"{row['samples']:.0f} samples"
    if labels.events:
        tested += f" with {row['events']:.0f} {labels.events}"
    if rerun.external:
        return f"The reported lists, less any feature not found, are fitted here and predict {tested} of the other."
    text = f"Selection, tuning and fitting are done afresh on the training samples, and predict {tested}. "
    return text + "So the scores judge each method; its lists here may differ from the reported one."


def _table(scores: pd.DataFrame, key: str, label: str, compared: bool) -> pd.DataFrame:
    table = scores[["method", "genes"]].copy()
    if scores["genes_not_measured"].any():
        table["not measured"] = scores["genes_not_measured"]
    table[f"{label} (95% interval)"] = [
        interval(row, key) if row["genes"] else "empty list" for _, row in scores.iterrows()
    ]
    for name, shown in LABELS.items():
        if name in scores and name != key and (compared or name not in ("clinical", "combined")):
            own = scores[name].where((scores["genes"] > 0) | (name == "clinical" or "without" in name))
            table[shown] = own.map("{:.3f}".format, na_action="ignore")
    if compared:
        table["gain (95% interval)"] = [interval(row, "gain", "+") for _, row in scores.iterrows()]
    return table


def _caption(scores: pd.DataFrame, labels: Labels, clinical_model: Sequence[str], compared: bool) -> str:
    text = "Each model holds the list and any adjusters; genes is its mean length."
    if labels.events:
        text += " Only samples of one stratum are ranked against each other."
    if "horizon" in scores:
        text += (
            f" Uno's C, AUC and Brier score are at {with_unit(*scores[['horizon', 'time_unit']].iloc[0])}."
        )
        if scores["competing_events"].any():
            text += " All scores are those of the cumulative incidence, with competing events."
    text += " A calibration slope below 1 means that predictions are too extreme."
    if compared:
        columns = f"{', '.join(clinical_model)} and any adjusters" if clinical_model else "the adjusters"
        text += (
            f" The clinical model holds {columns}; the gain is paired, on "
            f"{scores['clinical_samples'].iloc[0]:.0f} samples."
        )
    return text
