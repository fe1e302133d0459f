"""The features and groups that reach the target."""

from dataclasses import dataclass

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.selection.choice import Choice, Group
from survsieve.selection.crt.settings import Crt
from survsieve.selection.fits import Fit
from survsieve.selection.q_values import none_reached

RUNNERS_UP = 3


@dataclass(frozen=True)
class QValues(Fit):
    """Of the features and groups with a q-value below 1, and of the best few features; the strongest first."""

    features: Ints
    q_value: Floats
    z: Floats  # given the other features
    own_z: Floats  # given only the adjusters and strata
    group_members: Ints  # one group after another
    group_sizes: Ints
    group_q_value: Floats
    group_z: Floats
    factors: int


def choose(fit: QValues, settings: Crt) -> Choice:
    """A group is listed only if none of its members is."""
    kept = fit.q_value <= settings.fdr
    selected, z = fit.features[kept], fit.z[kept]
    members = np.split(fit.group_members, np.cumsum(fit.group_sizes))[:-1]
    groups = tuple(
        Group(group, float(q_value), 1 if group_z > 0 else -1)
        for group, q_value, group_z in zip(members, fit.group_q_value, fit.group_z, strict=True)
        if q_value <= settings.fdr and not np.isin(group, selected).any()
    )
    own_z, behind = fit.own_z[kept], slice(0 if len(selected) else RUNNERS_UP)
    return Choice(
        selected,
        np.where(z > 0, 1, -1),
        {
            "q_value": fit.q_value[kept],
            "z": z.astype(float),
            "own_z": own_z.astype(float),
            "reversed": z * own_z < 0,
        },
        none_reached(fit.q_value, settings.fdr),
        {"latent factors": int(fit.factors)},
        groups,
        dict(zip(fit.features[behind].tolist(), fit.q_value[behind].tolist(), strict=True)),
    )
