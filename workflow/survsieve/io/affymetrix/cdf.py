"""A chip's layout, which cells are the perfect-match probes of which probe set, from a CDF in any format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import Cursor, read_bytes, reading
from survsieve.io.affymetrix.cel import header_number
from survsieve.io.affymetrix.r_objects import Vector, is_r_data, parse_r_data

MAX_PROBES_IN_A_SET = 5_000
_MAX_NAME = 200
_PAIRED_BASES = (b"AT", b"TA", b"CG", b"GC")
_BINARY_CELL = np.dtype([("atom", "i4"), ("x", "u2"), ("y", "u2"), ("position", "i4"), ("bases", "S2")])
_NOT_EXPRESSION = "it has probe sets that do not measure expression, as a genotyping chip's CDF does"

ProbeSets = list[tuple[str, list[int]]]


@dataclass(frozen=True)
class Layout:
    """Probe sets are ordered by size, then name, so that those of one size form a matrix."""

    chips: tuple[str, ...]  # the names that the chip goes by
    columns: int  # 0 where unknown: an R environment need not say
    rows: int
    probe_sets: np.ndarray
    sizes: np.ndarray
    cells: np.ndarray  # of all probes, set after set, each set's in increasing order

    @classmethod
    def of(cls, chips: tuple[str, ...], columns: int, rows: int, probe_sets: ProbeSets) -> "Layout":
        ordered = sorted((len(cells), name, sorted(cells)) for name, cells in probe_sets if cells)
        if not ordered:
            raise InputError("it has no perfect-match probes")
        sizes, names, members = zip(*ordered, strict=True)
        if sizes[-1] > MAX_PROBES_IN_A_SET:
            raise InputError(
                f"a probe set has {sizes[-1]:,} probes, and the limit is {MAX_PROBES_IN_A_SET:,}"
            )
        if len(set(names)) < len(names) or not all(0 < len(name) <= _MAX_NAME for name in names):
            raise ValueError("a probe set's name is missing, repeated or overlong")
        cells = np.array([cell for member in members for cell in member], np.int64)
        if cells.min() < 0 or cells.max() >= (columns * rows or 2**31):
            raise ValueError("a probe lies outside the chip")
        return cls(chips, columns, rows, np.array(names), np.array(sizes), cells)

    def blocks(self, arrays: int, values: int = 2**19) -> Iterator[tuple[slice, slice, int]]:
        """Runs of equal-sized sets that hold about `values` numbers: their sets, their probes, and the size."""
        first = probe = 0
        for size, count in zip(
            *map(np.ndarray.tolist, np.unique(self.sizes, return_counts=True)), strict=True
        ):
            end = first + count
            while first < end:
                sets = min(end - first, max(1, values // (size * max(arrays, size))))
                yield slice(first, first + sets), slice(probe, probe + sets * size), size
                first, probe = first + sets, probe + sets * size


def chip_key(name: str) -> str:
    """HG-U133_Plus_2, hgu133plus2cdf and hgu133plus2cdf_2.18.0.tar.gz name one chip."""
    bare = re.sub(r"(_\d+(\.\d+)+)?(\.(cdf|gz|tar|tgz|rda|rdata|rds))*$", "", name.lower())
    return re.sub("[^a-z0-9]", "", bare).removesuffix("cdf")


def read_cdf(file: str | Path, chip: str | None = None) -> Layout:
    """`chip` overrides the names in the file and of the file."""
    with reading(file):
        data = read_bytes(file)
        if data.startswith(b"\x43\0\0\0"):
            name, columns, rows, probe_sets = _binary(Cursor(data, "<", 4))
        elif b"[CDF]" in data[:16]:
            name, columns, rows, probe_sets = _text(data)
        elif is_r_data(data):
            name, columns, rows, probe_sets = _environment(parse_r_data(data))
        else:
            raise InputError(f"not a CDF file: it starts with {data[:20]!r}")
        chips = (chip,) if chip else tuple(filter(None, (name[:_MAX_NAME], Path(file).name)))
        return Layout.of(chips, columns, rows, probe_sets)


def _binary(cursor: Cursor) -> tuple[str, int, int, ProbeSets]:
    version, columns, rows, units, control_units = cursor.fields("iHHii")
    if version != 1:
        raise InputError(f"binary CDF version {version} is not read; expression chips have version 1")
    cursor.string()  # the reference sequence
    cursor.skip(64 * units)
    cursor.skip(4 * control_units)
    probe_sets = []
    for position in np.sort(cursor.array("i4", units)):
        cursor.jump(int(position))
        kind, _, _, blocks, *_ = cursor.fields("HBiiiiB")
        if kind != 1:
            raise InputError(_NOT_EXPRESSION)
        for _ in range(blocks):
            _, count, *_, name = cursor.fields("iiBBii64s")
            cells = [
                _cell(x, y, columns)
                for _, x, y, _, bases in cursor.array(_BINARY_CELL, count).tolist()
                if bases.upper() in _PAIRED_BASES
            ]
            probe_sets.append((name.split(b"\0")[0].decode("latin-1"), cells))
    return "", columns, rows, probe_sets


def _text(data: bytes) -> tuple[str, int, int, ProbeSets]:
    header = data[: max(data.find(b"[Unit"), 0)]
    columns, rows, units = (header_number(header, key) for key in ("Cols", "Rows", "NumberOfUnits"))
    probe_sets = []
    blocks = 0
    for section in re.finditer(rb"\[Unit\d+(_Block\d+)?\][^\[]*", data):
        if section[1]:
            blocks -= 1
            probe_sets.append((_name(section[0]), _text_cells(section[0], columns)))
        elif header_number(section[0], "UnitType") == 3:
            units -= 1
            blocks += header_number(section[0], "NumberBlocks")
        else:
            raise InputError(_NOT_EXPRESSION)
    if units or blocks:
        raise ValueError("its probe sets are not as many as its headers say")
    return _name(header), columns, rows, probe_sets


def _name(section: bytes) -> str:
    found = re.search(rb"\nName=(.*)", section)
    return found[1].strip().decode("latin-1") if found else ""


def _text_cells(block: bytes, columns: int) -> list[int]:
    heading = re.search(rb"\nCellHeader=(.*)", block)
    fields = heading[1].split() if heading else []
    x, y, probe, target = map(fields.index, (b"X", b"Y", b"PBASE", b"TBASE"))
    lines = [line.split(b"\t") for line in re.findall(rb"\nCell\d+=(.*)", block)]
    if len(lines) != header_number(block, "NumCells") or any(
        len(line) <= max(x, y, probe, target) for line in lines
    ):
        raise ValueError(f"the probe set {_name(block)!r} lacks cells")
    return [
        _cell(int(line[x]), int(line[y]), columns)
        for line in lines
        if (line[probe] + line[target]).strip().upper() in _PAIRED_BASES
    ]


def _cell(x: int, y: int, columns: int) -> int:
    return x + y * columns if 0 <= x < columns else -1


def _environment(objects: dict[str, Any]) -> tuple[str, int, int, ProbeSets]:
    """Each probe set is a matrix of 1-based cells, with the perfect matches in its first column.

    Bioconductor's packages give the chip's size in a second environment.
    """
    columns = rows = 0
    chips = []
    for chip, content in objects.items():
        match content:
            case {"NCOL": Vector(np.ndarray() as width), "NROW": Vector(np.ndarray() as height)}:
                columns, rows = int(width.item()), int(height.item())
            case dict():
                chips.append(chip)
    if len(chips) != 1:
        raise InputError(f"a CDF is one environment, and this R data has {len(chips)}")
    probe_sets = []
    for name, matrix in objects[chips[0]].items():
        match matrix:
            case Vector(np.ndarray() as cells, {"dim": Vector(np.ndarray() as shape)}) if len(shape) == 2:
                probe_sets.append((name, [int(cell) - 1 for cell in cells[: int(shape[0])].tolist()]))
            case _:
                raise InputError(f"this R data is not a CDF environment: {name!r} is not a matrix")
    return chips[0], columns, rows, probe_sets
