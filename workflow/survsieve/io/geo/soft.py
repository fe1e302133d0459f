"""SOFT and annotation files, handed to GEOparse one entry at a time.

Left to open a file itself, GEOparse keeps every sample's table and passes over a damaged end in silence.
"""

import io
from collections.abc import Iterator, Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.errors import InputError
from survsieve.io.files import first_bytes, opened, require_values
from survsieve.io.geo.characteristics import Metadata
from survsieve.io.tables.numbers import not_a_number, to_numbers


@dataclass(frozen=True)
class SoftBlock:
    kind: str
    name: str
    lines: list[str]

    @property
    def metadata(self) -> dict[str, list[str]]:
        from GEOparse.GEOparse import parse_metadata  # slow to load, and a series matrix does not need it

        return parse_metadata(line for line in self.lines if line.startswith("!"))

    @property
    def table(self) -> pd.DataFrame:
        """Indexed by the first column, as text."""
        from GEOparse.GEOparse import parse_table_data

        # A lone quote in a description would swallow the rows after it.
        rows = [line.replace('"', "") for line in self.lines if line.strip() and line[0] not in "!#"]
        try:
            table = parse_table_data(rows)
        except pd.errors.ParserError as error:
            raise InputError(f"the table of {self.name} is malformed: {error}") from None
        # GEOparse turns the id 007 into 7, and NA into a gap.
        return table.set_axis([row.partition("\t")[0].strip() for row in rows[1:]])


def is_soft(file: str | Path) -> bool:
    return first_bytes(file).startswith((b"^DATABASE", b"^SERIES", b"^PLATFORM", b"^Annotation"))


def entries(file: str | Path) -> Iterator[SoftBlock]:
    """Each entry, once it is known to be whole."""
    if not is_soft(file):
        raise InputError(f"{file} is not a SOFT or GEO annotation file")
    entry, in_table = None, False
    with opened(file) as stream:
        for line in io.TextIOWrapper(stream, "utf-8-sig", "replace"):
            if line[0] == "^":
                if in_table:
                    break
                if entry:
                    yield entry
                kind, _, name = line[1:].partition("=")
                entry = SoftBlock(kind.strip().upper(), name.strip(), [])
            elif entry:
                if line[0] == "!" and line.rstrip().endswith(("_table_begin", "_table_end")):
                    in_table = "_table_begin" in line
                entry.lines.append(line)
    if entry is None or in_table:
        raise InputError(f"{file} is cut short: a table has no end line")
    yield entry


def read_samples(file: str | Path) -> tuple[str, dict[str, Metadata]]:
    """The series' accession, and each sample's metadata."""
    accession, announced = "", []
    samples: dict[str, Metadata] = {}
    for entry in entries(file):
        if entry.kind == "SERIES":
            accession, announced = entry.name, entry.metadata.get("sample_id", [])
        elif entry.kind == "SAMPLE":
            samples[entry.name] = entry.metadata
    if not accession:
        raise InputError(f"{file} describes a platform, not a series; name it under annotation")
    if not samples or len(samples) < len(set(announced)):
        raise InputError(f"{file} is cut short: it holds {len(samples)} of {len(announced)} samples")
    return accession, samples


def read_values(file: str | Path, samples: Set[str]) -> pd.DataFrame:
    """The VALUE column of each sample, with probes in rows."""
    columns: dict[str, pd.Series] = {}
    probes = pd.Index([])
    for entry in entries(file):
        if entry.name in samples and "VALUE" in (table := entry.table):
            if table.index.has_duplicates:
                raise InputError(f"{file}: {entry.name} has two values for one probe")
            if not probes.equals(table.index):
                probes = probes.append(table.index.difference(probes, sort=False))
            index = probes if probes.equals(table.index) else table.index  # one copy of the ids, not one each
            columns[entry.name] = pd.Series(_numbers(table["VALUE"], entry.name), index)
            require_values(len(probes) * len(samples), file)
    return pd.DataFrame(columns, probes)


def _numbers(column: pd.Series, sample: str) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(np.float64, copy=True)
    cells = column.fillna("").astype(str)
    values, unreadable = to_numbers(cells)
    if unreadable.any():
        raise InputError(f"the table of {sample} holds {not_a_number(cells[unreadable].iloc[0])}")
    return values


def platform_entry(file: str | Path, platform: str | None = None) -> SoftBlock:
    """From a platform's annotation file, its own SOFT text or a series' SOFT file."""
    found = []
    for entry in entries(file):
        if entry.kind in ("PLATFORM", "ANNOTATION"):
            name = entry.name or "".join(entry.metadata.get("platform", ()))
            if platform in (None, name):
                return entry
            found.append(name)
    raise InputError(f"{file} describes {', '.join(found) or 'no platform'}, not {platform or 'one'}")
