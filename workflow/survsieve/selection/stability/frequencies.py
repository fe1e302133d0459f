"""How often half-samples select each feature."""

from dataclasses import dataclass, replace

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.selection.choice import Candidates, Choice

FAILED = "half-samples that could not be fitted"


@dataclass(frozen=True)
class Frequencies(Candidates):
    """At the last of the lambdas."""

    lambdas: Floats
    frequency: Floats
    mean_size: float
    p: int
    failed: int  # half-samples that could not be fitted, which no frequency counts
    paths: Floats | None = None  # features x lambdas


@dataclass(frozen=True)
class StabilityPaths(Candidates):
    lambdas: Floats
    frequency: Floats  # features x lambdas
    mean_size: Floats
    correlation: Floats  # among the features: the mean size, and the mean of each one's largest
    p: int
    failed: Ints  # per lambda


def with_failures(choice: Choice, failed: int, drawn: int) -> Choice:
    """Wherever the choice shows a frequency, it also says how many half-samples that leaves out."""
    if not failed:
        return choice
    note = f" {failed} of the {drawn} half-samples could not be fitted and are left out."
    return replace(
        choice,
        evidence=choice.evidence | {"failed_subsamples": np.full(len(choice.selected), failed)},
        why_empty=choice.why_empty + note,
        settled=choice.settled | {FAILED: int(failed)},
    )
