"""What fitting a model for each gene gives, whatever the family."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from survsieve.data import Bools, Floats


@dataclass(frozen=True)
class GeneFits:
    """A value per gene. Effects are per SD, and are those of the tested term: the gene, or its interaction."""

    effect: Floats  # NaN if it has no finite estimate
    se: Floats
    null_se: Floats  # where the effect is 0; infinite if the data say nothing of it
    log_p: Floats  # two-sided
    sign: Floats
    hazards_chi2: Floats  # NaN without follow-up
    arm_effect: Floats  # genes x 2, the reference arm first; genes x 0 without a treatment
    arm_se: Floats

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, own.name) for part in parts]) for own in fields(cls)))

    @property
    def tested(self) -> Bools:
        return np.isfinite(self.null_se)


def by_arm(
    main: Floats, effect: Floats, se: Floats, main_precision: Floats, overlap: Floats
) -> tuple[Floats, Floats]:
    """A gene's effect in each arm, and its standard error.

    `main_precision` is the information on the main effect if the interaction is known, and `overlap` is the
    slope of the product column on the gene's, given the adjusters.
    """
    variances = 1 / main_precision + (np.array([overlap, 1 - overlap]) * se) ** 2
    return np.where(np.isnan(se), np.nan, [main, main + effect]).T, np.sqrt(variances).T
