"""Writes that leave a whole file or none."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np


@contextmanager
def atomic(file: str | Path) -> Iterator[Path]:
    """A path to write to; the file gets its real name only once it is whole."""
    target = Path(file)
    partial = target.with_name(f".partial-{target.name}")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(file: str | Path, text: str) -> None:
    with atomic(file) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(file: str | Path, facts: dict[str, Any]) -> None:
    write_text(file, json.dumps(facts))


def read_json(file: str | Path) -> dict[str, Any]:
    return json.loads(Path(file).read_bytes())


def save_arrays(file: str | Path, **arrays: Any) -> None:
    with atomic(file) as partial, partial.open("wb") as handle:
        np.savez(handle, **arrays)
