"""Which features change a treatment's effect: the product term of each with the arm."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survsieve.association.columns import interval_columns
from survsieve.association.genes.scan import fit_genes, table_columns
from survsieve.association.genes.store import ARMS
from survsieve.cohort.clinical import counted, find_column
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Dataset
from survsieve.data.covariates import Covariate, folded
from survsieve.errors import InputError

UNTREATED = r"(0|n|false|none)$|(no|not|non|without|control|placebo|untreated|observation|standard)(\b|_)"


@dataclass(frozen=True)
class Treatment:
    column: str
    names: tuple[str, str]  # the reference arm first
    known: Bools  # per sample of the cohort
    treated: Bools  # per known sample

    @classmethod
    def of(cls, cohort: PreparedCohort, name: str) -> Self:
        """The reference is the arm whose name says untreated, or else the first by number or alphabet."""
        column = find_column(cohort.clinical, name, "treatment")
        values = pd.Series(cohort.clinical[column], dtype=object)
        known = values.notna().to_numpy()
        arms = values[known].map(lambda value: folded(str(value)))
        if arms.nunique() != 2:
            raise InputError(
                f"treatment: {column} must have two arms among the included samples; it has {counted(arms) or 'none'}. "
                "List any word that means unknown under missing"
            )
        numbers = pd.to_numeric(arms, errors="coerce").fillna(0)
        reference = min(zip(~arms.str.match(UNTREATED), numbers, arms, strict=True))[-1]
        treated, outcome = (arms != reference).to_numpy(bool), cohort.data.outcome.take(known)
        first, second = (str(values[known][treated == arm].iloc[0]).strip() for arm in (False, True))
        if (treated == outcome.event).all() or (treated != outcome.event).all():
            raise InputError(f"treatment: {column} is the outcome itself")
        return cls(column, (first.removesuffix(".0"), second.removesuffix(".0")), known, treated)

    def counts(self, data: Dataset) -> list[dict[str, Any]]:
        """Each arm's name, samples and events."""
        event = data.event[self.known]
        return [
            {"name": name, "samples": int(rows.sum()), "events": int(event[rows].sum())}
            for name, rows in zip(self.names, (~self.treated, self.treated), strict=True)
        ]

    def among_known(self, data: Dataset) -> Dataset:
        return data if self.known.all() else data.take(self.known)


def interactions(data: Dataset, treated: Bools, symbols: NDArray[np.str_] | None = None) -> pd.DataFrame:
    """A row per feature. `effect` is its effect in the treated arm less that in the reference arm."""
    covariates = (*data.covariates, Covariate("treated"))
    data = replace(data, adjust=np.column_stack([data.adjust, treated]), covariates=covariates)
    fits, shapes = fit_genes(data, treated)
    columns = table_columns(data, fits, shapes, symbols)
    for arm, effect, se in zip(
        ARMS, fits.arm_effect.T * shapes.unit, fits.arm_se.T * shapes.unit, strict=True
    ):
        columns |= {f"{arm}_effect": effect, f"{arm}_se": se}
        columns |= interval_columns(data.outcome.labels, effect, se, f"{arm}_")
    return pd.DataFrame(columns)


def treatment_tables(
    cohort: PreparedCohort, treatment: Treatment, scores: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The interactions of the genes, and of the signals, whose `scores` have a row per sample."""
    data = treatment.among_known(cohort.data)
    genes = interactions(data, treatment.treated, cohort.symbols).assign(
        reference_arm=treatment.names[0], treated_arm=treatment.names[1]
    )
    signals = genes.head(0)
    if scores.shape[1]:
        values = np.ascontiguousarray(scores.to_numpy(float)[treatment.known])
        signals = interactions(
            replace(data, X=values, features=scores.columns.to_numpy(str)), treatment.treated
        )
    return {"genes": genes, "signals": signals}
