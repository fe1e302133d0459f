"""The vectors, lists and environments of an R data file, alone or inside a package tarball.

Bioconductor's frozen vectors hold millions of names. The `rdata` package keeps a tree node for each, which
takes ten times as long and more memory than the rest of fRMA, and it sets no limit on what a damaged file may ask
for. So this reader takes just the types that annotation packages use; the tests check it against `rdata`.
"""

import io
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import Cursor, decompressed
from survsieve.io.affymetrix.tar import Tar

_SYMBOL, _PAIRLIST, _ENVIRONMENT, _TEXT, _STRINGS, _LIST, _ALTREP, _NULL, _REFERENCE = (
    1, 2, 4, 9, 16, 19, 238, 254, 255,
)  # fmt: skip
_NUMBERS = {10: "i4", 13: "i4", 14: "f8"}
_NAMESPACE = 249
_NOTHING = {241, 242, 250, 253, _NULL}  # NULL and R's own environments
_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10
_MAX_DEPTH, _MAX_ITEMS = 40, 10_000_000


@dataclass(frozen=True, slots=True)
class Vector:
    values: Any  # an array of numbers, or a list of anything else
    attributes: dict[str, Any]


def is_r_data(data: bytes) -> bool:
    """Or a tar, which can only be a package here."""
    return data.startswith((b"RDX", b"RDA", b"RDB", b"X\n\0\0")) or _is_tar(data)


def parse_r_data(data: bytes) -> dict[str, Any]:
    """A file's objects by name; the one in an .rds has an empty name. An environment becomes a dict."""
    if _is_tar(data):
        data = _package_data(data)
    named = data.startswith(b"RDX")
    cursor = Cursor(data, ">", 5 if named else 0)
    if cursor.take(2) != b"X\n":
        raise InputError("not R data in the binary form that save() writes by default")
    if cursor.fields("iii")[0] == 3:
        cursor.string()  # the native encoding
    content = _Reader(cursor).item(0)
    return _as_dict(content) if named else {"": content}


def _is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def _package_data(data: bytes) -> bytes:
    package = Tar(io.BytesIO(data))
    found = [name for name in package.names if re.search(r"(^|/)data/[^/.][^/]*\.(rda|rdata)$", name.lower())]
    if len(found) > 1:  # such as vectors for other layouts
        found = [name for name in found if (file := PurePosixPath(name)).stem == file.parent.parent.name]
    if len(found) != 1:
        raise InputError("an annotation package has one .rda file under data/, or one that is named like it")
    return decompressed(package.read(found[0]))


def _as_dict(pairs: Any) -> dict[str, Any]:
    if pairs is not None and not isinstance(pairs, list):
        raise ValueError("named values expected")
    return dict(pairs or ())


class _Reader:
    """R's serialization format: each item is a word of flags, then its content, then its attributes."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.references: list[Any] = []
        self.items = 0

    def item(self, depth: int) -> Any:
        flags = self.cursor.integer()
        kind = flags & 255
        if kind in _NOTHING:
            return None
        if kind == _REFERENCE:
            number = flags >> 8 or self.cursor.integer()
            if not 1 <= number <= len(self.references):
                raise ValueError("a reference to nothing")
            return self.references[number - 1]
        if depth > _MAX_DEPTH:
            raise ValueError("objects nested too deeply")
        values: Any
        if kind in _NUMBERS:
            values = self.cursor.array(_NUMBERS[kind], self.cursor.integer())
        elif kind == _STRINGS:
            values = self._strings()
        elif kind == _LIST:
            values = [self.item(depth + 1) for _ in range(self._count(self.cursor.integer()))]
        else:
            return self._other(kind, flags, depth + 1)
        return Vector(values, _as_dict(self.item(depth + 1)) if flags & _HAS_ATTRIBUTES else {})

    def _other(self, kind: int, flags: int, depth: int) -> Any:
        if kind == _PAIRLIST:
            return self._pairs(flags, depth)
        if kind == _ENVIRONMENT:
            return self._environment(depth)
        if kind == _ALTREP:
            return self._alternative(depth)
        if kind == _SYMBOL:
            self.references.append(self._string())
        elif kind == _NAMESPACE:
            self.cursor.integer()
            self.references.append(Vector(self._strings(), {}))
        else:
            raise InputError(f"it holds an R object of type {kind}, which no CDF or frozen vectors have")
        return self.references[-1]

    def _count(self, items: int) -> int:
        self.items += items
        if items < 0 or self.items > _MAX_ITEMS:
            raise ValueError(f"a length of {items:,}, where the limit is {_MAX_ITEMS:,} items in all")
        return items

    def _string(self) -> str:
        flags, length = self.cursor.fields("ii")
        if flags & 255 != _TEXT:
            raise ValueError("text expected")
        return "" if length == -1 else self.cursor.take(length).decode()

    def _strings(self) -> list[str]:
        return [self._string() for _ in range(self._count(self.cursor.integer()))]

    def _pairs(self, flags: int, depth: int) -> list[tuple[str, Any]]:
        pairs = []
        while flags & 255 == _PAIRLIST:
            self._count(1)
            if flags & _HAS_ATTRIBUTES:
                self.item(depth)
            tag = self.item(depth) if flags & _HAS_TAG else ""
            if not isinstance(tag, str):
                raise ValueError("a name expected")
            pairs.append((tag, self.item(depth)))
            flags = self.cursor.integer()
        if flags & 255 != _NULL:  # a bare pair, whose second half is a value
            self.cursor.position -= 4
            pairs.append(("", self.item(depth)))
        return pairs

    def _environment(self, depth: int) -> dict[str, Any]:
        content: dict[str, Any] = {}
        self.references.append(content)
        self.cursor.integer()  # whether it is locked
        _, frame, hashed, _ = (self.item(depth) for _ in range(4))
        for bucket in [frame, *(hashed.values if isinstance(hashed, Vector) else ())]:
            content.update(_as_dict(bucket))
        return content

    def _alternative(self, depth: int) -> Vector:
        """Since R 3.5, some vectors are saved as a recipe."""
        match [self.item(depth) for _ in range(3)]:
            case [[(_, "deferred_string"), *_], [(_, Vector(np.ndarray() as numbers)), *_], attributes]:
                values: Any = [f"{number:.15g}" for number in numbers[: self._count(len(numbers))].tolist()]
            case [[(_, str(recipe)), *_], [(_, Vector(values)), *_], attributes] if recipe.startswith(
                "wrap_"
            ):
                pass
            case [[(_, "compact_intseq" | "compact_realseq"), *_], Vector(np.ndarray() as state), attributes]:
                length, first, step = state.tolist()
                values = first + step * np.arange(self._count(int(length)))
            case _:
                raise ValueError("a vector in an unknown compact form")
        return Vector(values, _as_dict(attributes))
