"""A cohort's signals as result tables, and the numbers behind their figures."""

import numpy as np
import pandas as pd

from survsieve.association.sets.labels import label
from survsieve.association.sets.matching import MatchedSets
from survsieve.association.signals.find import Signals
from survsieve.association.within_strata import standardized
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Dataset, Ints
from survsieve.data.outcomes.survival import Survival

SHOWN_GENES, MOST_ROWS = 12, 48  # in the heat map: of each signal, and of all
SHOWN_SAMPLES = 600


def signal_tables(
    cohort: PreparedCohort, found: Signals, sets: MatchedSets | None
) -> dict[str, pd.DataFrame]:
    data, names = cohort.data, cohort.names
    table = found.table.assign(lead_genes=[signal.lead_genes(names) for signal in found.signals])
    if sets:
        table["gene_sets"] = [label(sets, signal.members) for signal in found.signals]
    genes = found.genes.copy()
    genes.insert(
        2, "symbol", [symbol for signal in found.signals for symbol in cohort.symbols[signal.members]]
    )
    scores = pd.DataFrame(found.scores(data.X), columns=[f"signal_{number}" for number in table["signal"]])
    scores.insert(0, "sample", cohort.samples)
    curves = curves_of(data, found.cross_fit.halves if found.cross_fit else np.empty((data.n, 0), int))
    return {
        "signals": table,
        "genes": genes,
        "scores": scores,
        "curves": curves,
        "heat": _heat(cohort, found),
    }


def curves_of(data: Dataset, halves: Ints) -> pd.DataFrame:
    """Of each signal's two halves. Empty for an outcome without follow-up."""
    outcome, curves = data.outcome, []
    if isinstance(outcome, Survival):
        for number, half in enumerate(halves.T, 1):
            if np.ptp(half) == 2:
                for group, side in (("low score", -1), ("high score", 1)):
                    curves.append(outcome.take(half == side).curve().assign(signal=number, group=group))
    if not curves:
        return pd.DataFrame(columns=["signal", "group"])
    return pd.concat(curves).assign(incidence=getattr(outcome, "competing", None) is not None)


def _heat(cohort: PreparedCohort, found: Signals) -> pd.DataFrame:
    """A row per lead gene, and a column per place in the order of its own signal's score."""
    data, blocks = cohort.data, []
    scores = standardized(found.scores(data.X), data.strata)
    starts = np.linspace(0, data.n, min(data.n, SHOWN_SAMPLES) + 1).astype(int)
    for number, (signal, score) in enumerate(zip(found.signals, scores.T, strict=True), 1):
        shown = signal.members[: min(SHOWN_GENES, MOST_ROWS // len(found))]
        shown = shown[np.argsort(-signal.weights[: len(shown)], kind="stable")]
        values = standardized(data.X[:, shown], data.strata)[np.argsort(score, kind="stable")]
        block = pd.DataFrame((np.add.reduceat(values, starts[:-1]).T / np.diff(starts)).round(2))
        blocks.append(
            pd.concat([pd.DataFrame({"signal": number, "gene": cohort.names[shown]}), block], axis=1)
        )
    return pd.concat(blocks) if blocks else pd.DataFrame(columns=["signal", "gene"])
