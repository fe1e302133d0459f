"""Which files are CEL files. Light enough to import while the workflow is planned."""

import hashlib
import os
import re
from pathlib import Path

_CEL_NAME = re.compile(r"([^.].*)\.cel(\.gz)?", re.IGNORECASE)  # a leading dot marks macOS's side files


def sample_name(file_name: str) -> str:
    """Empty for a file of another kind."""
    found = _CEL_NAME.fullmatch(file_name)
    return found[1] if found else ""


def cel_files_in(folder: str) -> list[str]:
    """Subfolders too."""
    return sorted(
        str(file) for file in Path(folder).rglob("*") if sample_name(file.name) and not file.is_dir()
    )


def stamp(source: str) -> str:
    """Changes when a file, or a CEL file in a folder, is added, removed or replaced, even by an older one."""
    digest = hashlib.sha256()
    for file in cel_files_in(source) if Path(source).is_dir() else [source]:
        status = Path(file).stat() if Path(file).exists() else None
        digest.update(os.fsencode(f"{file} {status and (status.st_size, status.st_mtime_ns)}\n"))
    return digest.hexdigest()[:16]
