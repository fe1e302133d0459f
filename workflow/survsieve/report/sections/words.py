"""How every section words a list, a number and an estimate."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from survsieve.association.columns import estimate_name
from survsieve.config.evidence import Holdout
from survsieve.data.outcomes.outcome import Labels
from survsieve.report.section import number


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def literal(text: str) -> str:
    """A user's text for a Methods paragraph, in which braces would cite."""
    return text.replace("{", "{{").replace("}", "}}")


def held_out_group(holdout: Holdout) -> str:
    return f"{holdout.column} {' or '.join(holdout.value)}"


def gain_verdict(row: Any) -> str:
    return "a clear gain" if row["gain_low"] > 0 else "a loss" if row["gain_high"] < 0 else "no clear gain"


def interval(row: Any, key: str, sign: str = "") -> str:
    if pd.isna(row[key]):
        return "not estimable"
    return f"{row[key]:{sign}.3f} ({row[key + '_low']:{sign}.3f} to {row[key + '_high']:{sign}.3f})"


def how_many(count: int, one: str, several: str) -> str:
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
