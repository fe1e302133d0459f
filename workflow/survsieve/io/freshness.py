"""What keeps a result from outliving its inputs, where time stamps cannot."""

import hashlib
import os
import time
import uuid
from collections.abc import Collection
from pathlib import Path

from survsieve.io.atomic import write_text

HASHED_BYTES = 100_000_000  # more would slow every start of a run
LAST_RUN, BUILT_FROM = ".last-run", ".built-from"
COSTLY = ("fits/", "arrays/kept/", "arrays/packages/", "arrays/vectors.npz")  # never set aside


def stamp(*paths: str | Path) -> str:
    """Changes when a file, or one in a folder, is added, removed or replaced, whatever its time stamp."""
    files = [file for path in map(Path, paths) for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    digest, small = hashlib.sha256(), sum(file.stat().st_size for file in files) <= HASHED_BYTES
    for file in files:
        status = file.stat()  # no program can set ctime back
        changed = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
        digest.update(os.fsencode(file) + (file.read_bytes() if small else changed))
    return digest.hexdigest()[:16]


def download_record(file: Path) -> Path:
    """Holds the stamp that a file had when it was downloaded."""
    return file.with_name(f".{file.name}.downloaded")


def placed_by_hand(folder: str, *patterns: str) -> str:
    """The stamp of a folder's files, but for downloads: it is the same before and after a job fetches them."""
    files = sorted(
        file for pattern in patterns for file in Path(folder).glob(pattern) if file.suffix != ".sha256"
    )
    return stamp(*(file for file in files if file.is_file() and _text(download_record(file)) != stamp(file)))


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def check_records(marker: Path, results: Path) -> None:
    """Renew `marker`, on which every result depends, unless the records beside it are those of these results."""
    if not marker.exists() or _text(marker.with_name(LAST_RUN)) != _text(results / LAST_RUN):
        marker.parent.mkdir(parents=True, exist_ok=True)
        write_text(marker, uuid.uuid4().hex)


def note_run(marker: Path, results: Path) -> None:
    results.mkdir(exist_ok=True)
    run = uuid.uuid4().hex
    for file in (marker.with_name(LAST_RUN), results / LAST_RUN):
        write_text(file, run)


def set_aside(results: Path, cohort: str, built_from: str, current: Collection[str]) -> list[Path]:
    """If a cohort's settings or data changed, move its files that are not `current` to outdated/."""
    own, aside, moved = (
        results / "cohorts" / cohort,
        results / "outdated" / time.strftime("%Y%m%d-%H%M%S"),
        [],
    )
    if _text(own / BUILT_FROM) != built_from:
        for file in (*own.rglob("[!.]*"), *(results / "figures" / "cohorts" / cohort).rglob("*")):
            kept = file.as_posix().removeprefix(f"{own.as_posix()}/").startswith(COSTLY)
            if (
                file.is_file()
                and not kept
                and not any(path.as_posix() in current for path in (file, *file.parents))
            ):
                os.renames(file, aside / file.relative_to(results))
                moved.append(aside / file.relative_to(results))
        own.mkdir(parents=True, exist_ok=True)
        write_text(own / BUILT_FROM, built_from)
    return moved
