"""One array's perfect-match probes, background corrected, and their quantile normalization."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import reading
from survsieve.io.affymetrix.cdf import Layout, chip_key
from survsieve.io.affymetrix.cel import Cel, parse_cel
from survsieve.microarray.background import corrected, quantiles

BOX = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Probes:
    """All that quantile normalization needs of an array."""

    ranks: np.ndarray  # twice each probe's 0-based rank, a whole number even where ties share an average
    ordered: np.ndarray  # the corrected intensities, increasing
    raw_box: np.ndarray  # the `BOX` quantiles of the log2 intensities as scanned


def read_probes(data: bytes, name: str, layout: Layout) -> Probes:
    cel = parse_cel(data, name)
    with reading(name):
        _require_chip(cel, layout)
        return rank_probes(np.ascontiguousarray(cel.intensity)[layout.cells])


def rank_probes(intensity: np.ndarray) -> Probes:
    """The correction keeps the order, so one sort serves it and the ranks, and it is computed once per level."""
    if not (np.isfinite(intensity).all() and 0 <= intensity.min() <= intensity.max() < 1e12):
        raise InputError("it has missing, negative or absurdly large intensities")
    order, raw = _sorted(intensity)
    starts = np.flatnonzero(np.r_[True, raw[1:] != raw[:-1]])
    levels, counts = raw[starts].astype(np.float64), np.diff(starts, append=len(raw))
    signal = corrected(levels, counts)
    if not (signal > 0).all():
        raise InputError("its intensities are too unlike a scan's to estimate a background")
    ranks = np.empty(len(raw), np.int32)
    ranks[order] = np.repeat((2 * starts + counts - 1).astype(np.int32), counts)
    return Probes(ranks, np.repeat(signal, counts), np.log2(np.maximum(quantiles(levels, counts, BOX), 1)))


def _sorted(intensity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order and the ordered values. Non-negative floats sort as their bits, with room left for a position."""
    if intensity.itemsize != 4:
        order = np.argsort(intensity)
        return order, intensity[order]
    keys = np.abs(intensity).view(np.int32).astype(np.int64) << 32 | np.arange(len(intensity))
    keys.sort()
    return keys & 0xFFFFFFFF, (keys >> 32).astype(np.int32).view(np.float32)


def log_scale(target: np.ndarray) -> np.ndarray:
    """The normalized log2 value at each of `Probes.ranks`. A rank ending in .5 lies between two target values."""
    scale = np.repeat(target, 2)[:-1]
    scale[1::2] = (target[:-1] + target[1:]) / 2
    return np.log2(scale)


def _require_chip(cel: Cel, layout: Layout) -> None:
    sized = (cel.columns, cel.rows) == (layout.columns, layout.rows)
    fits = sized if layout.columns else layout.cells.max() < len(cel.intensity)
    if fits and chip_key(cel.chip) in map(chip_key, layout.chips):
        return
    size = f" ({layout.columns} x {layout.rows} cells)" if layout.columns else ""
    hint = f". If that CDF does describe this chip, set `chip: {cel.chip}`" if fits else ""
    raise InputError(
        f"its chip is {cel.chip} ({cel.columns} x {cel.rows} cells), but the CDF is for {layout.chips[0]}{size}{hint}"
    )


class Stack:
    """Many arrays' ranks in a scratch file, read back by probe set, so that memory does not grow with them."""

    def __init__(self, layout: Layout, file: IO[bytes]) -> None:
        self.layout, self._file = layout, file
        self.raw_boxes: list[np.ndarray] = []
        self._total = np.zeros(len(layout.cells))

    def __len__(self) -> int:
        return len(self.raw_boxes)

    def add(self, probes: Probes) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(probes.ranks.data)
        self._total += probes.ordered
        self.raw_boxes.append(probes.raw_box)

    @property
    def target(self) -> np.ndarray:
        """The mean of the arrays' distributions."""
        return self._total / len(self)

    def blocks(self, scale: np.ndarray) -> Iterator[tuple[slice, slice, np.ndarray]]:
        """A block's sets, its probes, and their values on a `log_scale`, as arrays x sets x probes."""
        for sets, probes, size in self.layout.blocks(len(self)):
            values = np.empty((len(self), probes.stop - probes.start))
            for array, row in enumerate(values):
                self._file.seek(4 * (array * len(self._total) + probes.start))
                row[:] = scale[np.frombuffer(self._file.read(4 * len(row)), np.int32)]
            yield sets, probes, values.reshape(len(self), -1, size)


@contextmanager
def stack_in(folder: str | Path | None, layout: Layout) -> Iterator[Stack]:
    """The scratch file takes 4 bytes per probe and array, and vanishes however the job ends."""
    with tempfile.TemporaryFile(dir=folder) as file:
        yield Stack(layout, file)
