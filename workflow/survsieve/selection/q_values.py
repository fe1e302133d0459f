"""Lists at a target false discovery rate, from fits that hold q-values."""

import numpy as np

from survsieve.config.error_control import Crt
from survsieve.data import Floats
from survsieve.selection.choice import Arrays, Choice, Group


def step_up(expected_false: Floats) -> Floats:
    """q-values of ranked features, from the false picks expected in the list that ends at each."""
    rates = expected_false / np.arange(1, len(expected_false) + 1)
    return np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 1.0)


def none_reached(q_values: Floats, fdr: float) -> str:
    text = f"No feature has a q-value of {fdr:g} or less"
    return text + (f"; the smallest is {q_values.min():.2g}." if len(q_values) else ".")


def choose_crt(fit: Arrays, settings: Crt) -> Choice:
    """A group is listed only if none of its members is."""
    kept = fit["q_value"] <= settings.fdr
    selected, z = fit["features"][kept], fit["z"][kept]
    members = np.split(fit["group_members"], np.cumsum(fit["group_sizes"]))[:-1]
    groups = tuple(
        Group(group, float(q_value), 1 if group_z > 0 else -1)
        for group, q_value, group_z in zip(members, fit["group_q_value"], fit["group_z"], strict=True)
        if q_value <= settings.fdr and not np.isin(group, selected).any()
    )
    return Choice(
        selected,
        np.where(z > 0, 1, -1),
        {"q_value": fit["q_value"][kept], "z": z.astype(float)},
        none_reached(fit["q_value"], settings.fdr),
        {"latent factors": int(fit["factors"])},
        groups,
    )
