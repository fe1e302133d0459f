"""Frozen RMA of one array, or of one batch."""

from dataclasses import dataclass

import numpy as np

from survsieve.io.affymetrix.cdf import Layout
from survsieve.microarray.estimators import fit_batch, fit_single, precision
from survsieve.microarray.probes import BOX, Probes, Stack, log_scale
from survsieve.microarray.vectors import FrozenVectors

GNUSE_QUANTILES = (*BOX, 0.99)


@dataclass(frozen=True)
class Summary:
    """One array's values per probe set, and the quantiles that describe its quality."""

    expression: np.ndarray
    standard_error: np.ndarray
    gnuse: np.ndarray
    raw_box: np.ndarray


class Frma:
    def __init__(self, layout: Layout, vectors: FrozenVectors) -> None:
        self.layout, self.vectors = layout, vectors
        self._scale = log_scale(vectors.target)
        self._weight = precision(vectors.within, vectors.between)

    def single(self, probes: Probes, bioconductor: bool = False) -> Summary:
        """GNUSE divides like by like: its standard errors come from the routine that made the frozen ones."""
        y, frozen = self._scale[probes.ranks], self.vectors
        fits = {routine: self._fit(y, routine) for routine in {bioconductor, frozen.bioconductor_se}}
        typical = np.where(frozen.median_se > 0, frozen.median_se, np.nan)
        expression, error = fits[bioconductor]
        gnuse = np.nanquantile(fits[frozen.bioconductor_se][1] / typical, GNUSE_QUANTILES)
        return Summary(expression, error, gnuse, probes.raw_box)

    def batch(self, stack: Stack) -> tuple[np.ndarray, np.ndarray]:
        """Expression and standard errors, arrays x sets."""
        expression, error = np.empty((2, len(stack), len(self.layout.sizes)))
        for sets, probes, y in stack.blocks(self._scale):
            effect, within, between = (
                values[probes].reshape(y.shape[1:])
                for values in (self.vectors.effect, self.vectors.within, self.vectors.between)
            )
            fit = fit_batch((y - effect).transpose(1, 2, 0).copy(), within, between)
            expression[:, sets], error[:, sets] = fit[0].T, fit[1].T
        return expression, error

    def _fit(self, y: np.ndarray, bioconductor: bool) -> np.ndarray:
        fit = np.empty((2, len(self.layout.sizes)))
        for sets, probes, size in self.layout.blocks(1):
            block = [values[probes].reshape(-1, size) for values in (y, self.vectors.effect, self._weight)]
            fit[:, sets] = fit_single(block[0], block[1], block[2], self.vectors.set_sd[sets], bioconductor)
        return fit
