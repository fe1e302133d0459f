"""Every feature in one table that the reader can search."""

from collections.abc import Mapping, Sequence

import pandas as pd

from survsieve.data.outcomes.outcome import Labels
from survsieve.report.section import Section

MOST_ROWS = 100_000  # more would make the page too large to mail


def add_lookup(
    section: Section,
    associations: pd.DataFrame,
    members: pd.DataFrame,
    lists: Mapping[str, Sequence[str]],
    labels: Labels,
) -> None:
    """`members` are those of the signals, and `lists` the features that each method chose."""
    genes = associations.sort_values("p_value", kind="stable").head(MOST_ROWS)
    estimate = labels.ratio or "effect"
    chosen = pd.DataFrame(
        [(name, one) for name, own in lists.items() for one in own], columns=["method", "feature"]
    )
    table = genes[["symbol", "feature"] if genes["symbol"].ne("").any() else ["feature"]].rename(
        columns={"symbol": "gene"}
    )
    names = {
        estimate: estimate.replace("_", " "),
        f"{estimate}_low": "95% low",
        f"{estimate}_high": "95% high",
    }
    for column, title in (names | {"p_value": "P-value", "q_value": "q-value"}).items():
        table[title] = genes[column].astype(float)
    table["signal"] = genes["feature"].map(_joined(members, "signal")).astype(object)
    table["chosen by"] = genes["feature"].map(_joined(chosen, "method")).astype(object)
    section.heading("Look up a gene")
    shown = (
        f"All {len(genes):,}" if len(genes) == len(associations) else f"The {len(genes):,} most significant"
    )
    section.lookup(
        table,
        f"{shown} features, each on its own; click a column to sort. The {names[estimate]} is per standard deviation, "
        "or for a feature with two values, of the higher against the lower. For a gene's own figure, build "
        "results/cohorts/COHORT/genes/GENE.pdf. supplement.xlsx has every table.",
    )


def _joined(table: pd.DataFrame, column: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for feature, value in zip(table["feature"], table[column], strict=True):
        found[feature] = f"{found[feature]}, {value}" if feature in found else str(value)
    return found
