"""Reading files whose headers cannot be trusted: nothing is allocated for bytes that are not there."""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from survsieve.errors import InputError

MAX_BYTES = 256 * 2**20
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (
    ValueError,
    OverflowError,
    EOFError,
    OSError,
    struct.error,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


@contextmanager
def reading(name: str | Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"the file is cut short or damaged ({str(error)[:200]})"
        raise InputError(f"{name}: {cause}") from None


def read_limited(stream: IO[bytes]) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(2**22):
        size += len(chunk)
        if size > MAX_BYTES:
            raise InputError(f"it holds more than the limit of {MAX_BYTES // 2**20} MiB")
        chunks.append(chunk)
    return b"".join(chunks)


def decompressed(data: bytes) -> bytes:
    """Compression is told from the content, as names mislead."""
    for magic, opener in _DECOMPRESSORS.items():
        if data.startswith(magic):
            return read_limited(opener(io.BytesIO(data)))
    return data


def read_bytes(file: str | Path) -> bytes:
    with Path(file).open("rb") as stream:
        return decompressed(read_limited(stream))


class Cursor:
    """A position in a file's bytes. `order` is '<' or '>', as in `struct`."""

    def __init__(self, data: bytes, order: str, position: int = 0) -> None:
        self.data, self.order, self.position = data, order, position

    def skip(self, size: int) -> int:
        """Returns where the skipped bytes start."""
        start = self.position
        if not 0 <= size <= len(self.data) - start:
            raise EOFError(f"{size:,} bytes expected at byte {start:,} of {len(self.data):,}")
        self.position += size
        return start

    def jump(self, position: int) -> None:
        """Only forward, so that offsets cannot form a loop."""
        self.skip(position - self.position)

    def take(self, size: int) -> bytes:
        return self.data[self.skip(size) : self.position]

    def fields(self, layout: str) -> tuple[Any, ...]:
        layout = self.order + layout
        return struct.unpack_from(layout, self.data, self.skip(struct.calcsize(layout)))

    def integer(self) -> int:
        return struct.unpack_from(self.order + "i", self.data, self.skip(4))[0]

    def string(self, width: int = 1) -> bytes:
        """Characters of `width` bytes, after their count."""
        return self.take(width * self.integer())

    def array(self, dtype: Any, count: int) -> np.ndarray:
        dtype = np.dtype(dtype).newbyteorder(self.order)
        return np.frombuffer(self.data, dtype, count, self.skip(count * dtype.itemsize))
