"""Hashes of source code and of all the library code that it reaches, so that caches notice an edit."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_MODULE = re.compile(r"\bsurvsieve((?:\.\w+)+)(?: import (\([^)]*\)|.*))?")
_DATA_FILE = re.compile(r'"([\w.-]+\.(?!py")\w+)"')


@cache
def source(file: Path) -> bytes:
    return file.read_bytes()


@cache
def _named_in(file: Path) -> set[Path]:
    """The modules that a file imports or names in an import string, and the data files that it names beside it."""
    text = source(file).decode() if file.suffix == ".py" else ""
    files = {file.with_name(name) for name in _DATA_FILE.findall(text)}
    for module, members in _MODULE.findall(text):
        path = PACKAGE.joinpath(*module.split("."))
        for named in (path, *(path / name for name in re.findall(r"\w+", members))):
            files |= {named.with_suffix(".py"), named / "__init__.py"}
    return set(filter(Path.is_file, files))


@cache
def reached(file: Path) -> list[Path]:
    """A file and everything that it names, directly or through others."""
    found, fresh = set(), {file}
    while fresh:
        found |= fresh
        fresh = set().union(*map(_named_in, fresh)) - found
    return sorted(found)


def fingerprint(files: Iterable[Path]) -> str:
    """The same wherever the files are installed."""
    return hashlib.sha256(b"".join(sorted(map(source, files)))).hexdigest()[:16]
