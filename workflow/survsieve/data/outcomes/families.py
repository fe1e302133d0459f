"""The registry of families."""

from survsieve.data.outcomes.binary import Binary
from survsieve.data.outcomes.continuous import Continuous
from survsieve.data.outcomes.outcome import Outcome
from survsieve.data.outcomes.survival import Survival

FAMILIES: dict[str, type[Outcome]] = {kind.family: kind for kind in (Survival, Continuous, Binary)}
