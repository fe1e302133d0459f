"""Finding the CEL files in a folder or a tar, and getting their bytes. Nothing is unpacked to disk."""

import csv
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import read_limited, reading
from survsieve.io.affymetrix.cel_names import cel_files_in, sample_name
from survsieve.io.affymetrix.tar import Tar
from survsieve.io.freshness import stamp
from survsieve.io.tsv import from_text, write_rows


class CelFile(NamedTuple):
    sample: str
    file: str
    member: str = ""  # its path inside `file`, where that is a tar

    def __str__(self) -> str:
        return f"{self.member} in {self.file}" if self.member else self.file


def find_cel_files(source: str) -> list[CelFile]:
    """A tar's files come in its own order, in which they are fastest to read."""
    with reading(source):
        if Path(source).is_dir():
            found = [CelFile(sample_name(Path(file).name), file) for file in cel_files_in(source)]
        else:
            members = (
                CelFile(sample_name(PurePosixPath(name).name), source, name) for name in _members(source)
            )
            found = [cel for cel in members if cel.sample]
        if not found:
            raise InputError("it holds no file named *.CEL or *.CEL.gz")
    return found


def _members(file: str) -> list[str]:
    with Path(file).open("rb") as stream:
        return Tar(stream).names


class CelOpener(ExitStack):
    """Keeps each tar open while its members are read."""

    def __init__(self) -> None:
        super().__init__()
        self._tars: dict[str, Tar] = {}

    def read(self, cel: CelFile) -> bytes:
        with reading(str(cel)):
            if not cel.member:
                with Path(cel.file).open("rb") as file:
                    return read_limited(file)
            if cel.file not in self._tars:
                self._tars[cel.file] = Tar(self.enter_context(Path(cel.file).open("rb")))  # noqa: SIM115
            return self._tars[cel.file].read(cel.member)


def write_listing(file: str, cels: Iterable[CelFile]) -> None:
    """With each file's stamp, so that the listing differs whenever an array does."""
    write_rows(file, [*CelFile._fields, "stamp"], ((*cel, stamp(cel.file)) for cel in cels))


def read_listing(file: str) -> list[CelFile]:
    with Path(file).open(encoding="utf-8", newline="") as handle:
        _, *rows = csv.reader(handle, delimiter="\t")
    return [CelFile(*map(from_text, row[:-1])) for row in rows]
