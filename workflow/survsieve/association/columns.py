"""The columns that every table of tests has: estimates with their intervals, and q-values."""

import numpy as np

from survsieve.data import Floats
from survsieve.data.outcomes.outcome import Z95, Labels
from survsieve.selection.q_values import step_up


def estimate_name(labels: Labels) -> str:
    """The column that readers are shown; its 95% interval is in that name's `_low` and `_high`."""
    return labels.ratio or "effect"


def interval_columns(labels: Labels, effect: Floats, se: Floats, prefix: str = "") -> dict[str, Floats]:
    name = prefix + estimate_name(labels)
    ends = {name: effect, f"{name}_low": effect - Z95 * se, f"{name}_high": effect + Z95 * se}
    with np.errstate(over="ignore"):
        return {column: np.exp(values) if labels.ratio else values for column, values in ends.items()}


def q_values(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's. scipy.stats has them too, but takes longer to load than a scan to run."""
    order, q = np.argsort(p_values), np.empty(len(p_values))
    q[order] = step_up(p_values[order] * len(order))
    return q
