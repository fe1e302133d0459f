"""About how many values a file or a download holds, from a glance at it. Planning a run reads this."""

import zlib
from contextlib import suppress
from pathlib import Path

_GLANCE_BYTES = 1 << 18
_UNPACKED_BYTES = 1 << 24
_STAR_GENES = 60_664  # rows in one of GDC's files


def estimate_values(path: str | Path) -> int:
    """0 for a file that does not exist yet. Of a folder: its STAR files together, or else its largest file."""
    path = Path(path)
    if path.is_dir():
        files = [file for file in path.rglob("*") if file.is_file()]
        if samples := sum("star_gene_counts" in file.name for file in files):
            return samples * _STAR_GENES
        return estimate_values(max(files, key=lambda file: file.stat().st_size)) if files else 0
    if not path.is_file() or not (size := path.stat().st_size):
        return 0
    with path.open("rb") as handle:
        start = text = handle.read(_GLANCE_BYTES)
    read = len(start)
    if start.startswith(b"\x1f\x8b"):
        text, rest = b"", start
        with suppress(zlib.error):
            while rest and len(text) < _UNPACKED_BYTES:  # bgzip writes many short streams
                text += (unpacker := zlib.decompressobj(wbits=31)).decompress(rest, _UNPACKED_BYTES)
                rest = unpacker.unused_data or unpacker.unconsumed_tail
        read = max(1, read - len(rest))
    if b"\0" in text:  # an archive, a workbook, Parquet or HDF5
        return size // 2
    # A glance may see only the header, whose names are longer than values.
    cells = max(*map(text.count, (b"\t", b",", b";")), len(text) // 6)
    return size * cells // read
