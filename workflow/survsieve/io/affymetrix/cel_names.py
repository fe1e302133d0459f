"""Which files are CEL files."""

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
