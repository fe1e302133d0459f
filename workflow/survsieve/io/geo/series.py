"""A GEO series, from its series matrix or its SOFT file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from survsieve.errors import InputError
from survsieve.io.files import blocks, first_bytes, opened, require_values
from survsieve.io.geo import soft
from survsieve.io.geo.characteristics import Metadata, field_table
from survsieve.io.tables.text_matrix import Columns, read_body

_BEGIN, _END = b"!series_matrix_table_begin", b"!series_matrix_table_end"


@dataclass(frozen=True)
class Series:
    accession: str
    samples: Mapping[str, Metadata]

    @property
    def fields(self) -> pd.DataFrame:
        return field_table(self.samples)

    @property
    def platforms(self) -> dict[str, str]:
        """By sample."""
        return {sample: "".join(lines.get("platform_id", ())) for sample, lines in self.samples.items()}

    @property
    def platform(self) -> str:
        return next(iter(self.platforms.values()))

    @property
    def raw_files(self) -> pd.DataFrame:
        """Each sample's platform and the addresses of its supplementary files."""
        files = [
            " ".join(
                address.replace(" ", "%20")
                for name, addresses in lines.items()
                for address in addresses
                if name.startswith("supplementary_file") and "://" in address
            )
            for lines in self.samples.values()
        ]
        return pd.DataFrame(
            {"sample": list(self.samples), "platform": self.platforms.values(), "files": files}
        )


def is_geo_file(file: str | Path) -> bool:
    return first_bytes(file).lstrip(b'"').startswith(b"!Series_") or soft.is_soft(file)


def several_platforms(accession: str, platforms: Iterable[str], wanted: str | None) -> InputError:
    problem = f"has no samples on {wanted}" if wanted else "has several platforms"
    return InputError(f"{accession} {problem}; set platform to one of {', '.join(sorted(platforms))}")


def read_series(file: str | Path, platform: str | None = None) -> Series:
    """The samples on one platform, without their values."""
    series = read_all_samples(file)
    present = set(series.platforms.values())
    if platform not in present if platform else len(present) > 1:
        raise several_platforms(series.accession, present, platform)
    kept = [sample for sample, own in series.platforms.items() if platform in (None, own)]
    return Series(series.accession, {sample: series.samples[sample] for sample in kept})


def read_all_samples(file: str | Path) -> Series:
    if not is_geo_file(file):
        raise InputError(f"{file} is neither a GEO series matrix nor a SOFT file")
    if soft.is_soft(file):
        return Series(*soft.read_samples(file))
    with opened(file) as stream:
        return _described(_split_matrix(blocks(stream, file), file)[0], file)


def read_values(file: str | Path, series: Series) -> pd.DataFrame:
    """The submitted values, with probes in rows."""
    announced = (count for lines in series.samples.values() for count in lines.get("data_row_count", ()))
    require_values(sum(int(count) for count in announced if count.isdecimal()), file)
    values = soft.read_values(file, set(series.samples)) if soft.is_soft(file) else _matrix_values(file)
    if values.empty:
        raise InputError(
            f"the table of {series.accession} has no expression values, as is usual for sequencing. Save the "
            "series' supplementary table and name it under expression, or use summarization if it has CEL files"
        )
    return values


def verify_series(file: Path, accession: str) -> None:
    """Whole, and the series that was asked for."""
    found = read_all_samples(file).accession
    if found != accession:
        raise InputError(f"{file} holds {found}, not {accession}")
    if not soft.is_soft(file):
        with opened(file) as stream:
            for _ in _split_matrix(blocks(stream, file), file)[1]:
                pass


def _split_matrix(parts: Iterator[bytes], file: str | Path) -> tuple[list[str], Iterator[bytes]]:
    """The lines down to the table's header, and the table's body in blocks."""
    above = []
    for block in parts:
        before, marker, after = block.partition(_BEGIN)
        above.append(before)
        if marker:
            header, _, rest = (after.partition(b"\n")[2] or next(parts, b"")).partition(b"\n")
            # Submitters' free text is not always valid UTF-8.
            lines = b"".join([*above, marker, b"\n", header]).decode("utf-8-sig", "replace").split("\n")
            return lines, _until_end(chain([rest], parts), file)
    raise InputError(f"{file} is cut short: it ends before its table")


def _until_end(parts: Iterator[bytes], file: str | Path) -> Iterator[bytes]:
    for block in parts:
        # The search for one rare byte is much faster than that for the marker.
        if b"!" in block and _END in block:
            yield block.partition(_END)[0]
            for _ in parts:  # gzip checks its checksum only at the very end
                pass
            return
        yield block
    raise InputError(f"{file} is cut short: its table has no end line")


def _cells(line: str) -> list[str]:
    """GEO quotes text but does not escape the quotes inside it."""
    return [re.sub(r'^"|"$', "", cell).strip() for cell in line.split("\t")]


def _described(lines: list[str], file: str | Path) -> Series:
    # Submitters' text may hold a line break. Every line that GEO writes starts with ! or follows the table's start.
    rows = [_cells(line) for line in re.sub(r"\n(?![!\n]|$)", " ", "\n".join(lines[:-1])).split("\n")]
    first = {row[0]: row[1:] for row in reversed(rows)}
    accessions = first.get("!Sample_geo_accession")
    if not accessions or not first.get("!Series_geo_accession"):
        raise InputError(f"{file} lacks the accessions of its series or samples")
    if len(set(accessions)) < len(accessions):
        raise InputError(f"{file} lists a sample twice")
    samples: dict[str, dict[str, list[str]]] = {sample: defaultdict(list) for sample in accessions}
    for name, *cells in rows:
        if name.startswith("!Sample_"):
            if len(cells) != len(accessions):
                raise InputError(
                    f"{file}: a {name} line has {len(cells)} cells for {len(accessions)} samples"
                )
            for own, cell in zip(samples.values(), cells, strict=True):
                own[name.removeprefix("!Sample_")].append(cell)
    return Series(first["!Series_geo_accession"][0], samples)


def _matrix_values(file: str | Path) -> pd.DataFrame:
    with opened(file) as stream:
        lines, body = _split_matrix(blocks(stream, file), file)
        header = _cells(lines[-1])
        if len(header) < 2:
            return pd.DataFrame()
        labels, values = read_body(body, Columns(header, labels=(0,)), len(lines) + 1, file)
    return pd.DataFrame(values, labels, header[1:], copy=False)
