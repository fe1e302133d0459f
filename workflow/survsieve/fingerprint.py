"""Content hashes of the library's own sources, so that caches notice an edit."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def fingerprint(*parts: str) -> str:
    """Hash the named files and folders, given relative to the package."""
    digest = hashlib.sha256()
    for part in parts:
        root = PACKAGE / part
        for file in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if "__pycache__" not in file.parts and not file.is_dir():
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
