"""The top genes of the training samples, in samples that had no say in their choice."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survsieve.association.genes.scan import gene_effects
from survsieve.data import Bools, Dataset

LEAST_GENES = 50


def replicate_genes(
    data: Dataset,
    split: tuple[Bools, Bools],
    measured: Bools,
    symbols: NDArray[np.str_],
    fdr: float,
    refusal: str = "",
) -> pd.DataFrame:
    """A row per measured gene that training found, or that is among its first LEAST_GENES; the strongest first.

    The `test_` columns are the same model's in the test samples, per SD of their own, since platforms differ.
    With a `refusal`, the cause for which nothing can be tested, they are empty and `test_note` holds it.
    """
    train = gene_effects(data.take(split[0]), symbols).assign(samples=split[0].sum())
    ranked = train[(measured | bool(refusal)) & (train["z"] != 0)].sort_values("p_value", kind="stable")
    top = ranked.head(max(LEAST_GENES, (ranked["q_value"] <= fdr).sum()))
    top = top.assign(found=top["q_value"] <= fdr)
    held_out = data.keep(top.index.to_numpy() if len(top) else np.array([0])).take(split[1])
    test = gene_effects(held_out).head(len(top)).assign(samples=held_out.n)
    if refusal:
        test = test.iloc[:0].reindex(test.index).assign(note=refusal)
    table = pd.concat(
        [top.reset_index(drop=True), test.drop(columns=["feature", "symbol"]).add_prefix("test_")], axis=1
    )
    agreement = table["z"] * table["test_effect"].fillna(table["test_z"])
    return table.assign(same_sign=(agreement > 0).astype("boolean").where(agreement.abs() > 0))
