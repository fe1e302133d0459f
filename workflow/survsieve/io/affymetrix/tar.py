"""Tar archives, with the checks that `tarfile` leaves to its caller."""

import tarfile
from typing import IO, Any

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import read_limited

_MAX_HEADER_BYTES = 2**20


class _Header(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It would allocate any size claimed for a long name."""
        if not self.isreg() and self.size > _MAX_HEADER_BYTES:
            raise ValueError(f"a header of {self.size:,} bytes")
        return super()._proc_member(tar)  # type: ignore[misc]


class Tar:
    """Its members by name, in the archive's order. `stream` may be compressed, and stays the caller's to close."""

    def __init__(self, stream: IO[bytes]) -> None:
        try:
            self._tar = tarfile.open(fileobj=stream, tarinfo=_Header)  # noqa: SIM115
        except tarfile.ReadError:
            raise InputError("it is not a folder or a tar; unpack any other archive first") from None
        self.names = []
        for member in self._tar:
            if member.size < 0:  # it would lead back to an earlier header
                raise ValueError("a negative size")
            if not member.isdir():
                self.names.append(member.name)
        # tarfile takes a cut or damaged header for the end, which would drop members without a word.
        self._tar.fileobj.seek(self._tar.offset)
        if self._tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("the tar has no end mark")

    def read(self, name: str) -> bytes:
        try:
            member = self._tar.extractfile(name)
        except (KeyError, RecursionError):
            member = None
        if member is None:
            raise InputError("not a file, but a link to one that the tar lacks")
        return read_limited(member)
