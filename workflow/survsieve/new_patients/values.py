"""From any source of new patients to the model's features, on the training scale."""

import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.cohort.genes import Genes, gather, match_genes
from survsieve.cohort.new_samples import inputs_of, on_training_scale
from survsieve.cohort.sources.gdc import Gdc
from survsieve.cohort.sources.geo import GeoSeries
from survsieve.cohort.sources.h5ad import H5ad, is_hdf5
from survsieve.cohort.sources.load import on_analysis_scale
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.cohort.sources.table import Table
from survsieve.config.preparation import SourceKeys
from survsieve.data import Bools, Floats
from survsieve.errors import InputError
from survsieve.io.affymetrix.cel_names import cel_files_in, sample_name
from survsieve.io.files import listed
from survsieve.io.geo.series import is_geo_file
from survsieve.io.tables.mutations import maf_header_line
from survsieve.new_patients.arrays import NewArrays
from survsieve.new_patients.model_file import PreparationRecord
from survsieve.new_patients.request import Request
from survsieve.new_patients.tables import MafFile, ModelsTable, StarFile, is_star_file
from survsieve.prediction.formula import Formula
from survsieve.prediction.patients import LEAST_TO_RESCALE

MOST_TO_LACK = 0.5  # of the model's weight, when rescaling
ADVICE = f"For {LEAST_TO_RESCALE} or more patients from another platform or scale, add --rescale"
KNOWN_FILES: dict[type[Source], Callable[[str], bool]] = {
    H5ad: is_hdf5,
    GeoSeries: is_geo_file,
    StarFile: is_star_file,
}


def open_source(request: Request, model: Formula, record: PreparationRecord) -> Source:
    file, path = request.expression, Path(request.expression)
    settings = SourceKeys.model_validate(
        {"expression": file, "sheet": request.sheet, "id_column": request.id_column}
    )
    files = {"expression": file} | {
        f"clinical{f'_{k}' * bool(k)}": own for k, own in enumerate(request.clinical)
    }
    is_tar = (
        path.is_file()
        and path.name.lower().endswith((".tar", ".tar.gz", ".tgz"))
        and tarfile.is_tarfile(file)
    )
    if sample_name(path.name) or cel_files_in(file) or (is_tar and record.scale != "counts"):
        return NewArrays(settings, files, request, record.arrays)
    if path.is_dir() and not any(path.rglob("*star_gene_counts*")):
        raise InputError(f"{file} is a folder without CEL files or GDC's STAR counts; name the table in it")
    if path.is_dir() or is_tar:
        return Gdc(settings, files | {"gdc": file})
    for kind, applies in KNOWN_FILES.items():
        if applies(file):
            return kind(settings, files)
    if maf_header_line(file) is not None:
        if record.scale != "binary":
            raise InputError(f"{file} lists mutations, and the model was not trained on mutations")
        return MafFile(settings, files, model.features)
    if not model.features.ids:  # no gene shows which side the samples are on, so the clinical ids must
        return Table(settings, files)
    wanted = inputs_of(model.preparation, model.features.ids, model.features.symbols)
    columns = [*(term.name for term in model.clinical), *model.strata_columns]
    return ModelsTable(settings, files, wanted, columns, other_genes=request.rescale)


def frozen_values(model: Formula, source: Source, found: Measurements, file: str) -> pd.DataFrame:
    """Patients x features. Nothing is estimated from the new patients."""
    own, platform = model.features, model.preparation.get("platform")
    if model.preparation.get("scale") == "standardized":
        raise InputError(
            f"this model is from a pool, so it takes values standardized within their cohort. {ADVICE}"
        )
    if _is_another_platform(model, source) and source.series:
        raise InputError(f"{file} is from {source.series.platform}, and the model from {platform}. {ADVICE}")
    # A model that was fitted from Python has no landmarks but its own features.
    record = {"landmarks": dict(zip(own.ids, zip(own.centres, own.spreads, strict=True), strict=True))}
    try:
        values, present = on_training_scale(found, record | model.preparation, own.ids, own.symbols, file)
    except InputError as error:
        raise InputError(f"{error}. {ADVICE}") from None
    if not present.all():
        raise InputError(f"{_lacks(model, present, found, file)}. {ADVICE}")
    return values


def own_scale_values(
    model: Formula, source: Source, found: Measurements, file: str
) -> tuple[pd.DataFrame, list[str]]:
    """For rescaling: prepared as a cohort of their own would be. A feature that is not there is constant."""
    own, told = model.features, len(found.notes)
    if found.values.shape[1] < LEAST_TO_RESCALE:
        raise InputError(
            f"--rescale needs at least {LEAST_TO_RESCALE} patients; {file} has {found.values.shape[1]}"
        )
    found = on_analysis_scale(source, found)
    wanted = Genes.prepared(own.ids, own.symbols, model.preparation)
    sources = match_genes(wanted, found.genes, same_layout=not _is_another_platform(model, source))
    values, present = gather(found.values.to_numpy().T, sources)
    present &= 2 * np.isnan(values).sum(axis=0) <= len(values)
    values[:, ~present] = 0
    notes = found.notes[told:]
    if not present.all():
        share = weights(model)[~present].sum()
        lack = f"{_lacks(model, present, found, file)}. They carry {share:.0%} of the model's weight"
        if share > MOST_TO_LACK:
            raise InputError(f"{lack}, which is too much to do without")
        notes.append(f"{lack}, and count as average.")
    return pd.DataFrame(values, found.values.columns, list(own.ids)), notes


def weights(model: Formula) -> Floats:
    """Each feature's share of the absolute coefficients per standard deviation."""
    sizes = np.abs(np.multiply(model.features.coefficients, model.features.spreads))
    return sizes / (sizes.sum() or 1)


def _is_another_platform(model: Formula, source: Source) -> bool:
    platform = model.preparation.get("platform")
    return bool(platform and source.series and source.series.platform != platform)


def _lacks(model: Formula, present: Bools, found: Measurements, file: str) -> str:
    own = model.features
    absent = [
        feature if symbol.casefold() in feature.casefold() else f"{feature} ({symbol})"
        for feature, symbol, is_there in zip(own.ids, own.symbols, present, strict=True)
        if not is_there
    ]
    if present.any():
        return f"{file} lacks {len(absent):,} of the model's {len(present):,} features: {listed(absent, 8)}"
    return (
        f"{file} has none of the model's features, such as {listed(absent, 4)}. Its rows start with "
        f"{listed(found.values.index, 3)}, and its columns with {listed(found.values.columns, 3)}"
    )
