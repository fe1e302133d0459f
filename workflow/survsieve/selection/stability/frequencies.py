"""How often half-samples select each feature."""

from dataclasses import dataclass

from survsieve.data import Floats
from survsieve.selection.choice import Candidates


@dataclass(frozen=True)
class Frequencies(Candidates):
    """At the last of the lambdas."""

    lambdas: Floats
    frequency: Floats
    mean_size: float
    p: int
    paths: Floats | None = None  # features x lambdas


@dataclass(frozen=True)
class StabilityPaths(Candidates):
    lambdas: Floats
    frequency: Floats  # features x lambdas
    mean_size: Floats
    correlation: Floats  # among the features: the mean size, and the mean of each one's largest
    p: int
