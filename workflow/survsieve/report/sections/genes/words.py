"""How the sections on single genes word a model and an estimate."""

from collections.abc import Sequence

import pandas as pd

from survsieve.association.columns import estimate_name
from survsieve.association.genes.store import Setting
from survsieve.data.outcomes.outcome import Labels
from survsieve.report.section import number

CAUSE_SPECIFIC = (
    "Hazard ratios are cause-specific: they compare the rate of the event among patients who have had neither it nor "
    "a competing event. A gene's effect on the share of patients who ever have the event can differ."
)


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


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


def counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def p_text(p_value: float) -> str:
    return f"{p_value:.2g}"


def estimate_texts(table: pd.DataFrame, labels: Labels, prefix: str = "") -> list[str]:
    """Such as 1.52 (1.40 to 1.65)."""
    name = prefix + estimate_name(labels)
    rows = table[[name, f"{name}_low", f"{name}_high"]].to_numpy(float).tolist()
    return ["no estimate" if pd.isna(row[0]) else "{} ({} to {})".format(*map(_digits, row)) for row in rows]


def _digits(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= abs(value) < 100 else number(value)
