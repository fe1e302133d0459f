"""fRMA's frozen vectors, and the two kinds of file that they come in."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import MAX_BYTES, Cursor, read_bytes, reading
from survsieve.io.affymetrix.cdf import Layout
from survsieve.io.affymetrix.r_objects import Vector, is_r_data, parse_r_data
from survsieve.io.atomic import atomic

FORMAT_VERSION = 1
# Each vector's name here and in Bioconductor.
PER_PROBE = {"effect": "probeVec", "within": "probeVarWithin", "between": "probeVarBetween"}
PER_SET = {"set_sd": "probesetSD", "median_se": "medianSE"}


@dataclass(frozen=True)
class FrozenVectors:
    """In the order of a `Layout`."""

    target: np.ndarray  # the reference distribution, increasing, before log2
    effect: np.ndarray
    within: np.ndarray
    between: np.ndarray
    set_sd: np.ndarray
    median_se: np.ndarray
    bioconductor_se: bool  # whether `median_se` came from Bioconductor's routine

    def __post_init__(self) -> None:
        spreads = (self.within, self.between, self.set_sd)
        finite = all(np.isfinite(values).all() for values in (self.target, self.effect, *spreads))
        if not finite or self.target.min() <= 0 or min(values.min() for values in spreads) < 0:
            raise InputError(
                "the vectors have missing values, negative variances or a target that is not positive"
            )

    @property
    def digest(self) -> str:
        """The SHA-256 of all that an array's values depend on, whatever file the vectors came from."""
        parts = (self.target, self.effect, self.within, self.between, self.set_sd)
        return hashlib.sha256(np.concatenate(parts).astype("<f8").tobytes()).hexdigest()


def save_vectors(file: str | Path, vectors: FrozenVectors, layout: Layout) -> None:
    with atomic(file) as partial, partial.open("wb") as handle:
        np.savez(
            handle,
            format_version=FORMAT_VERSION,
            chip=layout.chips[0],
            probe_sets=layout.probe_sets,
            sizes=layout.sizes,
            cells=layout.cells,
            **vars(vectors),
        )


def read_vectors(file: str | Path, layout: Layout) -> FrozenVectors:
    """Values are matched to the layout by probe set and cell, whatever their order in the file."""
    with reading(file):
        data = read_bytes(file)
        if data.startswith(b"PK"):
            return _own(_arrays(data), layout)
        if is_r_data(data):
            return _bioconductor(parse_r_data(data), layout)
        raise InputError(
            "not frozen vectors: expected a vectors.npz, or Bioconductor's .rda or package tarball"
        )


def layout_in(file: str | Path) -> Layout:
    """A vectors.npz lists its probes, so it needs no CDF. It does not know the chip's size."""
    with reading(file):
        data = read_bytes(file)
        arrays = _arrays(data) if data.startswith(b"PK") else {}
        if not {"chip", "probe_sets", "sizes", "cells"} <= arrays.keys():
            raise InputError("it is not a vectors.npz, so the chip's CDF is needed too")
        if not len(arrays["cells"]) == arrays["sizes"].sum() > 0:
            raise ValueError("its probes do not fill its probe sets")
        return Layout((arrays["chip"].item(),), 0, 0, arrays["probe_sets"], arrays["sizes"], arrays["cells"])


def _arrays(data: bytes) -> dict[str, np.ndarray]:
    """`np.load` would allocate whatever size a header claims."""
    arrays = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("its arrays are too large")
            for member in archive.infolist():
                with archive.open(member) as stream:
                    np.lib.format.read_magic(stream)
                    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
                    if len(shape) > 1:
                        raise ValueError(f"{member.filename} is not a vector")
                    content = Cursor(stream.read(member.file_size), dtype.byteorder)
                arrays[member.filename.removesuffix(".npy")] = content.array(dtype, shape[0] if shape else 1)
    except (RuntimeError, SyntaxError, TokenError, TypeError) as error:  # from a zip's or an array's header
        raise ValueError(error) from None
    return arrays


def _own(arrays: dict[str, np.ndarray], layout: Layout) -> FrozenVectors:
    try:
        version = arrays["format_version"].item()
        if version != FORMAT_VERSION:
            raise InputError(
                f"its format version is {version}, and this survsieve reads {FORMAT_VERSION}; upgrade it"
            )
        sets = _positions(arrays["probe_sets"].tolist(), layout)
        probes = _probe_positions(arrays["cells"], sets, layout)
        return FrozenVectors(
            target=np.sort(_picked(arrays["target"], probes)),
            **{name: _picked(arrays[name], probes) for name in PER_PROBE},
            **{name: _picked(arrays[name], sets) for name in PER_SET},
            bioconductor_se=bool(arrays["bioconductor_se"].item()),
        )
    except KeyError as error:
        raise InputError(f"not frozen vectors: {error} is missing") from None


def _bioconductor(objects: dict[str, Any], layout: Layout) -> FrozenVectors:
    lists = [content for content in objects.values() if "normVec" in _names(content)]
    if len(lists) != 1:
        raise InputError(f"frozen vectors are one list with a normVec, and this R data has {len(lists)}")
    parts = dict(zip(_names(lists[0]), lists[0].values, strict=True))
    for name in ("normVec", *PER_PROBE.values(), *PER_SET.values()):
        if not (isinstance(parts.get(name), Vector) and isinstance(parts[name].values, np.ndarray)):
            raise InputError(f"not frozen vectors: {name} is missing")
    # As in frma, a vector without names is in the order of normVec or probesetSD.
    sets = _positions(_names(parts["probesetSD"]), layout)
    vectors = {}
    for own, name in PER_SET.items():
        names = _names(parts[name])
        vectors[own] = _picked(parts[name].values, _positions(names, layout) if names else sets)
    for own, name in PER_PROBE.items():
        cells = (
            np.array(_names(parts[name]) or _names(parts["normVec"]), float) - 1
        )  # R writes 100000 as 1e+05
        probes = _probe_positions(cells, sets, layout)
        vectors[own] = _picked(parts[name].values, probes)
    return FrozenVectors(np.sort(_picked(parts["normVec"].values, probes)), **vectors, bioconductor_se=True)


def _names(vector: Any) -> list[str]:
    match vector:
        case Vector(_, {"names": Vector(list(names))}) if all(isinstance(name, str) for name in names):
            return names
    return []


def _positions(names: list[str], layout: Layout) -> np.ndarray:
    """Where each of the layout's probe sets stands among `names`."""
    position = {name: index for index, name in enumerate(names)}
    wanted = layout.probe_sets.tolist()
    if len(names) != len(wanted) or position.keys() != set(wanted):
        raise InputError(
            f"these vectors are for another chip or CDF: they have {len(names):,} probe sets, the CDF for "
            f"{layout.chips[0]} has {len(wanted):,}, and {len(position.keys() & set(wanted)):,} are in both"
        )
    return np.array([position[name] for name in wanted])


def _probe_positions(cells: np.ndarray, sets: np.ndarray, layout: Layout) -> np.ndarray:
    """Where each of the layout's probes stands among `cells`.

    A cell that serves several sets has a value for each, and those are in the file's order of the sets.
    """
    theirs, ours = np.argsort(cells, kind="stable"), np.lexsort((np.repeat(sets, layout.sizes), layout.cells))
    if not np.array_equal(cells[theirs], layout.cells[ours]):
        raise InputError(
            f"these vectors are for another CDF: their probes are not those of {layout.chips[0]}"
        )
    positions = np.empty_like(ours)
    positions[ours] = theirs
    return positions


def _picked(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    if len(values) != len(positions):
        raise ValueError(f"a vector of {len(values):,} values, where {len(positions):,} are expected")
    return values[positions].astype(np.float64)
