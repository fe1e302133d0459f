"""The table of every gene's own association with the outcome."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import erfc, ndtri_exp

from survsieve.association.columns import interval_columns, q_values
from survsieve.association.genes.fitting.fits import GeneFits
from survsieve.association.genes.fitting.least_squares import fit_least_squares
from survsieve.association.genes.fitting.newton import fit_likelihoods
from survsieve.association.genes.fitting.shapes import Shapes
from survsieve.association.genes.shrinkage import shrink
from survsieve.association.genes.store import PER_LEVEL, PER_SD, SEPARATES, UNTESTED
from survsieve.association.null import NullModel
from survsieve.data import Bools, Dataset
from survsieve.models.linalg.threads import one_thread
from survsieve.seeds import stream

LEAST_LOG_P = -700.0  # so that no P-value is 0


@dataclass(frozen=True)
class Scan:
    table: pd.DataFrame  # a row per feature, in the order of X
    p_value: float  # of any association at all, beyond the adjusters

    def __repr__(self) -> str:
        found = (self.table["q_value"] <= 0.1).sum()
        return (
            f"Scan({found:,} of {len(self.table):,} features at q <= 0.1; any signal: P = {self.p_value:.2g})"
        )


def scan(data: Dataset, seed: int, symbols: NDArray[np.str_] | None = None) -> Scan:
    generator = stream(seed, "any signal")
    with one_thread():
        fits, shapes = fit_genes(data)
        columns = table_columns(data, fits, shapes, symbols)
        scores = NullModel(data).standardize(data.X)
        columns["shrunk_effect"] = shapes.unit * shrink(scores, columns["z"], fits.effect, fits.null_se)
        return Scan(pd.DataFrame(columns), scores.p_value(generator))


def gene_effects(data: Dataset, symbols: NDArray[np.str_] | None = None) -> pd.DataFrame:
    """The scan's table without what draws on the other genes' values: the shrunk effect."""
    return pd.DataFrame(table_columns(data, *fit_genes(data), symbols))


def fit_genes(data: Dataset, arm: Bools | None = None) -> tuple[GeneFits, Shapes]:
    """With `arm`, which must be among the adjusters or the strata, the tested term is the gene's product with it."""
    shapes, fit = Shapes.of(data.X), fit_least_squares if data.outcome.has_variance else fit_likelihoods
    with one_thread():
        return fit(data, shapes, arm), shapes


def table_columns(
    data: Dataset, fits: GeneFits, shapes: Shapes, symbols: NDArray[np.str_] | None
) -> dict[str, Any]:
    log_p, tested = np.maximum(fits.log_p, LEAST_LOG_P), fits.tested
    effect, se, q = fits.effect * shapes.unit, fits.se * shapes.unit, np.ones(data.p)
    q[tested] = q_values(np.exp(log_p[tested]))
    columns: dict[str, Any] = {
        "feature": np.arange(data.p) if data.features is None else data.features,
        "symbol": "" if symbols is None else symbols,
        "effect": effect,
        "se": se,
        "p_value": np.exp(log_p),
        "q_value": q,
        **interval_columns(data.outcome.labels, effect, se),
        "per": _words([PER_SD, PER_LEVEL], shapes.two_valued),
        "z": fits.sign * np.abs(ndtri_exp(log_p - np.log(2))),
    }
    if data.outcome.timed and not fits.arm_effect.size:
        columns["ph_p_value"] = erfc(np.sqrt(fits.hazards_chi2 / 2))
    return columns | {"note": _words(["", SEPARATES, UNTESTED], np.where(tested, np.isnan(effect), 2))}


def _words(words: list[str], codes: Any) -> Any:
    return pd.Index(words).take(codes.astype(int)).array
