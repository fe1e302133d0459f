"""The risk models: how well they predict new patients."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from survsieve.config.evidence import Rerun
from survsieve.data.outcomes.survival import with_unit
from survsieve.prediction.formula import Formula
from survsieve.report.figures.curves import curves_figure
from survsieve.report.figures.models import NAMES, checks_figure, random_panels_figure
from survsieve.report.section import Section
from survsieve.report.sections.formula import add_formula
from survsieve.report.sections.validation import (
    LABELS,
    curves_caption,
    predicted_name,
    scheme_title,
)
from survsieve.report.sections.words import (
    gain_verdict,
    held_out_group,
    how_many,
    interval,
)

Tables = Mapping[str, pd.DataFrame]
SHOWN = {
    "uno_c": "Uno's C",
    "brier": "Brier score",
    "integrated_brier": "integrated Brier score",
    "rmse": "RMSE",
}
SHOWN |= {"calibration_slope": "calibration slope", "proportional_hazards_p": "proportional hazards P"}
RISKS_OFF = 0.1  # between the mean predicted and the observed risk
REFERENCES = {
    "preconditioning": 'Paul D, Bair E, Hastie T, Tibshirani R (2008). "Preconditioning" for feature selection and '
    "regression in high-dimensional problems. Ann Stat 36:1595-1618.",
    "decisions": "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction "
    "models. Med Decis Making 26:565-574. doi:10.1177/0272989X06295361",
}


def add_models(section: Section, panel: Formula, schemes: Mapping[str, Rerun], tables: Tables) -> None:
    genes, clinical = len(panel.features.ids), ", ".join(term.name for term in panel.clinical)
    section.heading("A risk model for new patients")
    section.text(
        f"The full model uses all {panel.training.features:,} features, and the panel {genes} of them. "
        + (
            f"Both also hold the clinical model ({clinical}), which the features must improve on. "
            * bool(clinical)
        )
        + "The files model/full.json and model/panel.json score new patients with the command survsieve predict. "
        "The panel is made to predict: other features could do as well, and it is no list of discoveries."
    )
    if panel.preparation.get("scale") == "standardized":
        section.text(
            "The models take values that were standardized within a study. New patients are therefore scored as a "
            "cohort, with --rescale; one patient alone cannot be."
        )
    if not schemes:
        section.answer(
            "prediction",
            f"A model of {_size(panel)} was fitted; with validation switched off, its worth is unknown.",
        )
    for position, (name, rerun) in enumerate(schemes.items()):
        own = {kind: table[table["scheme"] == name] for kind, table in tables.items()}
        section.answer(
            "prediction",
            _answer(panel, rerun, own["scores"].set_index("model"))
            + _level(own["horizons"])
            + _range(own["studies"], panel),
        )
        _add_scheme(section, panel, name, rerun, own, lead=position == 0)
    add_formula(section, panel)
    section.methods(_methods(panel, bool(schemes)), **REFERENCES)


def _size(panel: Formula) -> str:
    return how_many(len(panel.features.ids), "feature", "features")


def _answer(panel: Formula, rerun: Rerun, scores: pd.DataFrame) -> str:
    labels, key = panel.kind.labels, panel.kind.labels.headline
    where = f"In the external cohort {rerun.external}" if rerun.external else "In cross-validation"
    if rerun.kind == "studies":
        where = "Leaving out one study at a time"
    if holdout := rerun.holdout:
        where = f"Trained without the patients with {held_out_group(holdout)} and tested on them"
    scored = [name for name in ("panel", "full") if scores.loc[name, "status"] == "ok"]
    if not scored:
        return f"{where} there is no score: {scores.loc['panel', 'status']}."
    first: Any = scores.loc[scored[0]]
    subject = f"the panel of {_size(panel)}" if scored[0] == "panel" else "the full model"
    if lacking := first["genes_not_measured"]:
        subject += f" ({lacking:,.0f} not measured there)"
    text = (
        f"{where}, {subject}{' with the clinical variables' * bool(panel.clinical)} reaches {labels.headline_name} "
        f"{first[key]:.2f} (95% interval {first[f'{key}_low']:.2f} to {first[f'{key}_high']:.2f}; "
        f"chance is {labels.chance:g})"
    )
    text += f", and the model of all features {scores.loc['full', key]:.2f}." if len(scored) == 2 else "."
    if panel.clinical:
        return (
            f"{text} The clinical variables alone reach {first['clinical']:.2f}, so the features bring "
            f"{gain_verdict(first)}: {interval(first, 'gain', '+')}."
        )
    return text + " That is not clearly better than chance." * bool(first[f"{key}_low"] <= labels.chance)


def _level(horizons: pd.DataFrame) -> str:
    """A model can rank patients well and still be wrong about all their risks."""
    horizons = horizons[horizons["model"] != "clinical"]
    if horizons.empty:
        return ""
    last = horizons.iloc[-1]
    predicted, observed = last["predicted"], last["observed"]
    if (
        last["observed_low"] <= predicted <= last["observed_high"]
        or not abs(predicted - observed) > RISKS_OFF
    ):
        return ""
    return (
        f" The {NAMES[last['model']]}'s absolute risks do not hold: {predicted:.0%} on average, against "
        f"{observed:.0%} seen."
    )


def _range(studies: pd.DataFrame, panel: Formula) -> str:
    if studies.empty:
        return ""
    scores = studies[studies["model"] == "panel"].set_index("study")[panel.kind.labels.headline].dropna()
    if len(scores) < 2:
        return ""
    if f"{scores.min():.2f}" == f"{scores.max():.2f}":
        return " The panel does equally well in each study."
    return (
        f" The panel's score runs from {scores.min():.2f} in {scores.idxmin()} to {scores.max():.2f} in "
        f"{scores.idxmax()}."
    )


def _study_table(studies: pd.DataFrame, panel: Formula, names: Mapping[str, str]) -> pd.DataFrame:
    labels, last = panel.kind.labels, studies.drop_duplicates("study", keep="last").set_index("study")
    table = last[["samples"]].rename(columns={"samples": "patients"})
    for model, own in studies.groupby("model", sort=False):
        if panel.clinical or model != "clinical":
            table[names[str(model)]] = [interval(row, labels.headline) for _, row in own.iterrows()]
    return table.assign(predicted=last["predicted"], observed=last["observed"]).reset_index()


def _add_scheme(section: Section, panel: Formula, name: str, rerun: Rerun, own: Tables, lead: bool) -> None:
    title, labels, unit = scheme_title(rerun), panel.kind.labels, panel.time_unit
    section.heading(f"The risk models: {title[0].lower()}{title[1:]}")
    for model, status in own["scores"][["model", "status"]].itertuples(index=False):
        if status != "ok" and model != "clinical":
            section.text(f"The {NAMES[model]} has no score: {status}.")
    scores = own["scores"][own["scores"]["status"] == "ok"]
    if not (scores["model"] != "clinical").any():
        return
    first, names = scores.iloc[-1], NAMES | ({} if panel.clinical else {"clinical": "no predictor"})
    notes = own["notes"]["note"].tolist() if len(own["notes"]) else []
    for note in (note for note in notes if note.startswith("Warning: ")):
        section.warning(f"{title}: {note.removeprefix('Warning: ')}")
    section.text(
        " ".join([f"The models predict {first['samples']:,.0f} samples that had no part in them.", *notes])
    )
    section.table(_score_table(scores, panel, names), _caption(first, panel))
    if len(own["studies"]):
        section.table(
            _study_table(own["studies"], panel, names),
            f"{labels.headline_name} (95% interval) in each study, from models of the others. The last columns compare "
            f"the panel's mean {predicted_name(labels, first)} with what was seen.",
        )
    if len(curves := own["curves"]):
        titles = {
            key: f"{text}: clinical and features" if panel.clinical else text for key, text in NAMES.items()
        }
        curves = curves.assign(model=curves["model"].map(titles | {"clinical": "clinical variables alone"}))
        incidence = bool(first["competing_events"])
        caption = curves_caption(incidence)
        caption += " The features earn only the separation beyond the clinical variables'." * bool(
            panel.clinical
        )
        section.figure(curves_figure(curves, unit, incidence, "model"), f"model_groups_{name}", caption, lead)
    section.figure(
        checks_figure(
            own["calibration"], own["decisions"], predicted_name(labels, first), unit, bool(panel.clinical)
        ),
        f"model_checks_{name}",
        "Calibration in groups of similar prediction, with 95% intervals: on the dashed line, predictions hold."
        + " A model helps a decision at the thresholds where its curve lies above all others and above 0."
        * bool(labels.events),
    )
    if len(horizons := own["horizons"]):
        shown = horizons.drop(columns=["scheme", "observed_low", "observed_high"]).assign(
            model=horizons["model"].map(names),
            horizon=[with_unit(time, unit) for time in horizons["horizon"]],
        )
        shown = shown.rename(
            columns=LABELS | {"predicted": "mean predicted risk", "observed": "observed risk"}
        )
        section.table(shown, "Scores at each horizon.", folded=True)
    if len(random := own["random_panels"]):
        section.figure(
            random_panels_figure(random[labels.headline], first["genes_alone"], labels.headline_name),
            f"random_panels_{name}",
            f"{first['random_as_good']:.0f} of {len(random)} random panels of the same size, fitted on the same "
            "training samples, do as well as the panel. Where many do, its choice of features is nothing special.",
        )


def _score_table(scores: pd.DataFrame, panel: Formula, names: Mapping[str, str]) -> pd.DataFrame:
    labels, rows = panel.kind.labels, [row for _, row in scores.iterrows()]
    table = pd.DataFrame({"model": scores["model"].map(names), "features": scores["genes"]})
    if scores["genes_not_measured"].any():
        table["not measured, and taken as average"] = scores["genes_not_measured"]
    table[f"{labels.headline_name} (95% interval)"] = [interval(row, labels.headline) for row in rows]
    if panel.clinical:
        table["gain (95% interval)"] = [
            "" if row["model"] == "clinical" else interval(row, "gain", "+") for row in rows
        ]
    table = table.join(scores[[name for name in SHOWN if name in scores]].rename(columns=SHOWN))
    if not panel.clinical:  # without a predictor there is nothing to rank or to calibrate
        table.loc[scores["model"] == "clinical", "calibration slope"] = float("nan")
    return table


def _caption(row: Any, panel: Formula) -> str:
    text = "A calibration slope below 1 means that predictions are too extreme."
    if panel.kind.timed:
        text += (
            f" Uno's C and the Brier scores (lower is better) run to {with_unit(row['horizon'], panel.time_unit)}."
            " A small proportional hazards P means that the score's effect changes over time"
        )
        drifts = row["proportional_hazards_p"] < 0.05
        text += (
            f": here it {'fades' if row['drift_z'] < 0 else 'grows'}, so check each horizon."
            if drifts
            else "."
        )
        text += " Risks and scores are those of the cumulative incidence." * bool(row["competing_events"])
    if any(term.optional for term in panel.clinical):
        text += " A missing clinical value counts as the average."
    return text


def _methods(panel: Formula, validated: bool) -> str:
    text = (
        "The full risk model added all standardized features to the unpenalized clinical model by one Newton step "
        "under a ridge penalty {ridge}, whose weight was estimated from the marginal likelihood. "
        f"A panel of {_size(panel)} was chosen by least angle regression, with a ridge term, of "
        "that model's score on its most heavily weighted features {preconditioning}. Each model's gene score was "
        "rescaled, and its baseline and median cut-off estimated, on 10-fold cross-validated predictions."
    )
    if panel.competing:
        text += (
            " Absolute risks are cumulative incidences, from this cause-specific model and a second one for the "
            "competing event, on the gene score and the clinical variables."
        )
    if validated:
        text += " All these steps were repeated within each training set of the validation."
        text += " We drew decision curves {decisions}." * bool(panel.kind.labels.events)
        text += " Proportional hazards were tested on out-of-sample scores {zph}." * panel.kind.timed
    return text
