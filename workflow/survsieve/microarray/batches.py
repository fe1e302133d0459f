"""The user's table of batches."""

from collections.abc import Sequence

from survsieve.errors import InputError
from survsieve.io.affymetrix.cel_names import sample_name
from survsieve.io.files import listed
from survsieve.io.tables.cells import read_text_table


def read_batches(file: str, samples: Sequence[str]) -> list[str]:
    """The batch of each sample. The table may name a sample by its CEL file, and may list others too."""
    table = read_text_table(file).rename(columns=str.lower)
    if any(list(table.columns).count(name) != 1 for name in ("sample", "batch")):
        raise InputError(f"{file} needs the columns sample and batch, but has {listed(table.columns)}")
    batches: dict[str, str] = {}
    for name, batch in zip(table["sample"], table["batch"], strict=True):
        if name and batches.setdefault(sample_name(name) or name, batch) != batch:
            raise InputError(f"{file} puts {name} in two batches")
    if missing := [
        sample for sample in samples if batches.get(sample, "").upper() in ("", "NA", "N/A", "#N/A")
    ]:
        raise InputError(f"{file} gives no batch for {listed(missing)}")
    return [" ".join(batches[sample].casefold().split()) for sample in samples]
