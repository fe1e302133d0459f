"""The files of a download, whether it was unpacked or not."""

import os
import shutil
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from survsieve.errors import InputError
from survsieve.io.files import MAX_FILE_BYTES, opened, require_size

MAX_MEMBERS = 200_000


class Bundle:
    """A folder, a tar or a zip archive. Files go by their bare names, at any depth.

    An archive is read once, and its `needed` files are unpacked into a temporary folder.
    """

    def __init__(self, path: str | Path, needed: Callable[[str], bool]) -> None:
        self.path = Path(path)
        self._places: dict[str, list[Path]] = {}
        if self.path.is_dir():
            for parent, _, names in sorted(os.walk(self.path, followlinks=True)):
                for name in names:
                    self._places.setdefault(name, []).append(Path(parent, name))
            return
        folder = Path(tempfile.mkdtemp(prefix="survsieve-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        try:
            self._unpack(folder, needed)
        except (tarfile.TarError, zipfile.BadZipFile) as error:
            raise InputError(f"{path} is neither a folder nor a whole tar or zip archive ({error})") from None

    @property
    def names(self) -> list[str]:
        return sorted(name for name in self._places if not name.startswith("."))

    @contextmanager
    def member(self, name: str) -> Iterator[Path]:
        """The file to read. Errors name it as the user knows it."""
        file, *others = self._places[name]
        if others:
            raise InputError(f"{self.path} holds {len(others) + 1} files named {name}; give it one download")
        try:
            yield file
        except InputError as error:
            raise InputError(str(error).replace(str(file), f"{name} in {self.path}")) from None

    def _unpack(self, folder: Path, needed: Callable[[str], bool]) -> None:
        total = 0
        for number, (path, size, content) in enumerate(self._entries()):
            if number == MAX_MEMBERS:
                raise InputError(f"{self.path} holds more than the limit of {MAX_MEMBERS:,} files")
            # A number, so that no name in the archive decides where anything is written.
            name, target = PurePosixPath(path).name, folder / f"{number:06}"
            self._places.setdefault(name, []).append(target)
            if needed(name):
                require_size(total := total + size, MAX_FILE_BYTES, f"{self.path}, unpacked,")
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)

    def _entries(self) -> Iterator[tuple[str, int, IO[bytes]]]:
        with opened(self.path) as stream:
            if zipfile.is_zipfile(self.path):
                with zipfile.ZipFile(self.path) as archive:
                    for entry in archive.infolist():
                        with archive.open(entry) as packed:
                            yield entry.filename, entry.file_size, packed
                return
            with tarfile.open(fileobj=stream, mode="r|") as tar:
                for member in tar:
                    if member.isfile() and (content := tar.extractfile(member)):
                        yield member.name, member.size, content
