"""New patients' CEL files, summarized as the training arrays were."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.cohort.sources.source import Measurements, Source
from survsieve.errors import InputError
from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.io.affymetrix.cel_files import CelFile, CelOpener, find_cel_files
from survsieve.io.affymetrix.cel_names import sample_name
from survsieve.microarray.frma import GNUSE_QUANTILES, Frma
from survsieve.microarray.probes import read_probes, stack_in
from survsieve.microarray.quality import GNUSE_LIMIT
from survsieve.microarray.vectors import layout_in, read_vectors
from survsieve.new_patients.model_file import ArrayRecord
from survsieve.new_patients.request import Request


@dataclass
class NewArrays(Source):
    request: Request
    trained: ArrayRecord | None
    remarks: dict[str, str] = field(default_factory=dict)  # by sample
    on_log_scale = True

    def read(self) -> Measurements:
        source, request = self.request.expression, self.request
        alone = sample_name(Path(source).name) if Path(source).is_file() else ""
        cels = [CelFile(alone, source)] if alone else find_cel_files(source)
        if request.rescale and request.cdf and not request.vectors:
            from survsieve.microarray.rma import rma  # loads Numba

            layout = read_cdf(request.cdf)
            with stack_in(None, layout) as stack, CelOpener() as opener:
                for cel in cels:
                    stack.add(read_probes(opener.read(cel), str(cel), layout))
                values = rma(stack)
        else:
            frma = self._frma()
            layout, values = frma.layout, self._each_alone(cels, frma)
        notes = []
        if self.trained and self.trained.estimator == "batch":
            notes.append(
                "The training arrays were summarized in batches, and these one by one, which differs a little."
            )
        return Measurements(
            pd.DataFrame(values.T, layout.probe_sets.tolist(), [cel.sample for cel in cels]), notes
        )

    def _each_alone(self, cels: list[CelFile], frma: Frma) -> np.ndarray:
        values = np.empty((len(cels), len(frma.layout.sizes)))
        as_bioconductor = bool(self.trained and self.trained.estimator == "bioconductor")
        with CelOpener() as opener:
            for row, cel in enumerate(cels):
                summary = frma.single(read_probes(opener.read(cel), str(cel), frma.layout), as_bioconductor)
                values[row] = summary.expression
                if (gnuse := summary.gnuse[GNUSE_QUANTILES.index(0.5)]) > GNUSE_LIMIT:
                    self.remarks[cel.sample] = f"a poor array (median GNUSE {gnuse:.2f})"
        return values

    def _frma(self) -> Frma:
        request, trained = self.request, self.trained
        digest = trained and trained.vectors_sha256
        if not digest and not request.rescale:
            cause = (
                "RMA, which normalizes arrays together, so that no array has values of its own"
                if trained
                else "values that survsieve did not compute from CEL files"
            )
            raise InputError(
                f"this model cannot score a CEL file by itself: it was trained on {cause}. Train it with "
                "`summarization: frma`; or give a cohort of new arrays, with --cdf and --rescale"
            )
        file = request.vectors or request.arrays_folder / "vectors.npz"
        if not Path(file).is_file():
            raise InputError(
                "CEL files need frozen vectors: give --vectors, such as the arrays/vectors.npz of the model's cohort"
                + ", or --cdf alone for RMA" * request.rescale
            )
        layout = read_cdf(request.cdf) if request.cdf else layout_in(file)
        vectors = read_vectors(file, layout)
        if vectors.digest != digest and not request.rescale:
            raise InputError(
                f"{file} holds other frozen vectors than the model was trained with. Give the arrays/vectors.npz of "
                "its cohort as --vectors; or, for a cohort of new arrays, add --rescale"
            )
        if trained and vectors.digest == digest:  # then it is the training chip, whatever the CDF's name
            layout = replace(layout, chips=trained.chips, columns=trained.columns, rows=trained.rows)
        return Frma(layout, vectors)
