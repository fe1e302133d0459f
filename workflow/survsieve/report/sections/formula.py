"""The panel's formula, for use by hand: its terms, its baseline and its nomogram."""

import pandas as pd

from survsieve.data.outcomes.survival import with_unit
from survsieve.prediction.formula import Formula
from survsieve.prediction.nomogram import nomogram
from survsieve.prediction.terms import term_table
from survsieve.report.figures.models import nomogram_figure
from survsieve.report.section import Section


def add_formula(section: Section, panel: Formula) -> None:
    terms = term_table(panel)
    section.heading("The panel's formula")
    section.table(
        pd.DataFrame(
            {
                "term": terms["symbol"].where(terms["symbol"] != "", terms["feature"]),
                **(
                    {"id": terms["feature"].where(terms["kind"] == "feature")}
                    if terms["symbol"].any()
                    else {}
                ),
                "coefficient": terms["coefficient"].map("{:.7g}".format),
                "centre": (terms["centre"].round(12) + 0).map("{:.7g}".format),
                "coefficient per SD": terms["coefficient_per_sd"],
            }
        ),
        "Score = the sum over all rows of coefficient x (value - centre), with values prepared as in this cohort; "
        "the features' rows alone give the gene score. A level's value is 1 if the patient has it, and else 0. "
        "Coefficients are shrunk for prediction, and are not estimates of a feature's effect.",
    )
    section.table(*_baseline_table(panel))
    variables, outcomes = nomogram(panel)
    if outcomes:
        caption = "Nomogram of the panel. Add each variable's points from the top scale, and read down from the total."
        caption += " With competing events the risk needs a second score: use the model's file." * bool(
            panel.competing
        )
        risks = bool(panel.kind.labels.events) and not panel.competing
        section.figure(nomogram_figure(variables, outcomes, risks), "nomogram", caption)


def _baseline_table(panel: Formula) -> tuple[pd.DataFrame, str]:
    rows, baselines = [], {", ".join(own.levels): own.baseline for own in panel.strata}
    for name, own in (baselines | {"any other" if baselines else "all": panel.baseline}).items():
        values = {"high risk above score": own.cut_off, "intercept": own.intercept}
        for time in () if panel.competing else panel.horizons:
            hazard = sum(step for at, step in zip(own.times, own.hazard, strict=True) if at <= time)
            values[f"H at {with_unit(time, panel.time_unit)}"] = hazard
        rows.append(
            {"stratum": name} | {key: f"{value:.6g}" for key, value in values.items() if value is not None}
        )
    if panel.kind.timed:
        return pd.DataFrame(
            rows
        ), "Risk groups." if panel.competing else "Risk by a time = 1 - exp(-H x exp(score))."
    link = (
        "Probability = 1 / (1 + exp(-intercept - score))." if panel.case else "Response = intercept + score."
    )
    return pd.DataFrame(rows), link
