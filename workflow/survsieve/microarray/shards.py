"""A cohort's arrays, from files to values. fRMA shares them among jobs and redoes only what changed."""

import hashlib
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from survsieve.config.arrays import Estimator
from survsieve.errors import InputError
from survsieve.io.affymetrix.cdf import Layout
from survsieve.io.affymetrix.cel_files import CelFile, CelOpener
from survsieve.microarray.frma import Frma, Summary
from survsieve.microarray.probes import Stack, read_probes, stack_in
from survsieve.microarray.store import Kept
from survsieve.progress import progress

MOST_FAULTS_SHOWN = 20


class Faults:
    """A bad file does not stop the work on the others, and one message names them all."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._messages.append(str(error))

    def report(self) -> None:
        if self._messages:
            more = len(self._messages) - MOST_FAULTS_SHOWN
            lines = self._messages[:MOST_FAULTS_SHOWN] + [f"and {more} more"] * (more > 0)
            raise InputError(
                "\n".join([*lines, "Replace each such file, or list its sample in exclude_arrays."])
            )


@contextmanager
def stacked(cels: Sequence[CelFile], layout: Layout, scratch: str | Path) -> Iterator[Stack]:
    faults = Faults()
    with stack_in(scratch, layout) as stack, CelOpener() as opener:
        for cel in progress(cels, "arrays"):
            with faults.noted():
                stack.add(read_probes(opener.read(cel), str(cel), layout))
        faults.report()
        yield stack


def share(
    cels: Sequence[CelFile], estimator: Estimator, batches: str | None, shard: int, shards: int
) -> list[list[CelFile]]:
    """One job's groups: batches for the batch estimator, else single arrays. A group's name decides its job."""
    groups = [cel.sample for cel in cels]
    if estimator == "batch":
        from survsieve.microarray.batches import read_batches  # only tables need pandas

        groups = read_batches(batches, groups) if batches else [""] * len(cels)
    members: dict[str, list[CelFile]] = {}
    for cel, group in zip(cels, groups, strict=True):
        if zlib.crc32(group.encode()) % shards == shard:
            members.setdefault(group, []).append(cel)
    return list(members.values())


def summarize_groups(
    groups: Sequence[Sequence[CelFile]], frma: Frma, estimator: Estimator, kept: Kept, code: str = ""
) -> None:
    """Skips each group whose files, settings and `code` are those of its kept values."""
    settings = hashlib.sha256(f"{estimator} {code}".encode())
    for values in (*vars(frma.layout).values(), *vars(frma.vectors).values()):
        settings.update(np.asarray(values).tobytes())
    faults = Faults()
    with CelOpener() as opener:
        for group in progress(groups, "fRMA"):
            with faults.noted():
                contents = sorted(hashlib.sha256(opener.read(cel)).hexdigest() + cel.sample for cel in group)
                key = hashlib.sha256(f"{settings.hexdigest()} {contents}".encode()).hexdigest()
                fresh = not all(kept.has(cel.sample, key) for cel in group)
                if fresh:
                    _summarize(group, opener, frma, estimator, kept, key)
                print("summarized" if fresh else "kept", *(cel.sample for cel in group), file=sys.stderr)
    faults.report()


def _summarize(
    group: Sequence[CelFile], opener: CelOpener, frma: Frma, estimator: Estimator, kept: Kept, key: str
) -> None:
    arrays = (read_probes(opener.read(cel), str(cel), frma.layout) for cel in group)
    if estimator != "batch":
        kept.save(group[0].sample, key, frma.single(next(arrays), estimator == "bioconductor"))
        return
    # GNUSE stays that of each array alone, as the frozen standard errors are of single arrays.
    gnuse = []
    with stack_in(kept.folder, frma.layout) as stack:
        for probes in arrays:
            stack.add(probes)
            gnuse.append(frma.single(probes).gnuse)
        for cel, summary in zip(group, map(Summary, *frma.batch(stack), gnuse, stack.raw_boxes), strict=True):
            kept.save(cel.sample, key, summary)
