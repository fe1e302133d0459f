"""How the sections on single genes word their model."""

from survsieve.association.genes.store import Setting
from survsieve.report.sections.words import (
    joined,
)

CAUSE_SPECIFIC = (
    "Hazard ratios are cause-specific: they compare the rate of the event among patients who have had neither it nor "
    "a competing event. A gene's effect on the share of patients who ever have the event can differ."
)


def given(setting: Setting) -> str:
    """What the models allow for, as a phrase with a leading space; empty if nothing."""
    terms = (
        setting.adjusters if len(setting.adjusters) <= 4 else [f"{len(setting.adjusters)} clinical variables"]
    )
    terms = terms + ["the study"] * bool(setting.studies) + ["the strata"] * setting.substrata
    return f" after allowing for {joined(terms)}" if terms else ""


def outcome_words(setting: Setting) -> str:
    return (
        "the outcome" if not setting.timed else "the rate of the event" if setting.competing else "survival"
    )
