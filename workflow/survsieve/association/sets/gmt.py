"""GMT files: on each line a set's name, a description, and its genes."""

import csv
from pathlib import Path

from survsieve.errors import InputError
from survsieve.io.files import first_bytes, is_web_page, opened, require_size

MAX_BYTES = 200 * 10**6  # all of MSigDB is 30 MB
LAYOUT = (
    "a GMT file is UTF-8 text with a line per set: its name, a description and its genes, divided by tabs"
)


def read_gmt(file: str | Path) -> dict[str, list[str]]:
    """Each set's genes, in the order of the file."""
    start = first_bytes(file)
    if is_web_page(start) or b"\0" in start or start.lstrip().startswith((b"{", b"PK\x03\x04")):
        raise InputError(f"{file} is a web page, a workbook, an archive, JSON or UTF-16; {LAYOUT}")
    with opened(file) as stream:
        content = stream.read(MAX_BYTES + 1)
        require_size(len(content), MAX_BYTES, file)
        lines = [line.decode("utf-8-sig") for line in content.splitlines()]
        lines = ["" if line.lstrip(' "').startswith("#") else line for line in lines]
        # A spreadsheet may have saved it as CSV.
        filled = [line for line in lines if line.strip()]
        marks = (mark for mark in "\t;," if 2 * sum(mark in line for line in filled) >= len(filled))
        delimiter = next(marks, "\t")
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
    sets: dict[str, list[str]] = {}
    for number, row in enumerate(rows, 1):
        # Enrichr writes a weight after each gene, as in TP53,1.0.
        genes = list(dict.fromkeys(gene for cell in row[2:] if (gene := cell.partition(",")[0].strip())))
        if not genes:
            continue
        if not (name := row[0].strip()):
            raise InputError(f"{file}, line {number}: the set has no name; {LAYOUT}")
        if set(sets.setdefault(name, genes)) != set(genes):
            raise InputError(f"{file}, line {number}: another set is already named {name[:80]!r}; {LAYOUT}")
    if not sets:
        raise InputError(f"{file} holds no gene set; {LAYOUT}")
    return sets
