"""The features with more votes than average."""

from dataclasses import dataclass

from survsieve.data import Floats
from survsieve.selection.choice import Candidates


@dataclass(frozen=True)
class Votes(Candidates):
    frequency: Floats | None = None
    vip: Floats | None = None
    cutoff: float | None = None
