"""What one job leaves for the next: the layout, and each array's finished fRMA values."""

from pathlib import Path

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import reading
from survsieve.io.affymetrix.cdf import Layout
from survsieve.io.atomic import save_arrays
from survsieve.microarray.frma import Summary


def save_layout(file: str | Path, layout: Layout) -> None:
    save_arrays(file, **vars(layout))


def load_layout(file: str | Path) -> Layout:
    with np.load(file) as stored:
        size = int(stored["columns"]), int(stored["rows"])
        return Layout(
            tuple(stored["chips"].tolist()), *size, stored["probe_sets"], stored["sizes"], stored["cells"]
        )


class Kept:
    """A file per array, with a key that hashes all that its values depend on."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    def has(self, sample: str, key: str) -> bool:
        try:
            with reading(sample), self._file(sample).open("rb") as file, np.load(file) as stored:
                return stored["key"].item() == key
        except InputError:
            return False

    def save(self, sample: str, key: str, summary: Summary) -> None:
        save_arrays(self._file(sample), key=key, **vars(summary))

    def load(self, sample: str, part: str) -> np.ndarray:
        with np.load(self._file(sample)) as stored:
            return stored[part]

    def _file(self, sample: str) -> Path:
        return self.folder / f"{sample}.npz"
