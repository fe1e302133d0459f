"""The registry of families."""

from typing import Any

import numpy as np

from survsieve.data.outcomes.binary import Binary
from survsieve.data.outcomes.continuous import Continuous
from survsieve.data.outcomes.outcome import Outcome
from survsieve.data.outcomes.survival import Survival
from survsieve.errors import InputError

FEW_CLASSES = 10
FAMILIES: dict[str, type[Outcome]] = {kind.family: kind for kind in (Survival, Continuous, Binary)}


def family_of(y: Any) -> str:
    """What `family="auto"` means."""
    values = np.asarray(y)
    if values.dtype.names:
        return Survival.family
    distinct = set(values.ravel().tolist())
    if len(distinct) == 2:
        return Binary.family
    if 2 < len(distinct) <= min(FEW_CLASSES, values.size / 2) and all(
        isinstance(one, str) or not one % 1 for one in distinct
    ):
        raise InputError(
            f"y has {len(distinct)} distinct values, which may be classes. Only two classes are supported; "
            "if they are amounts, pass family='gaussian'"
        )
    return Continuous.family
