"""Count a method's right and wrong picks on each replicate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from survsieve.config.methods import Method
from survsieve.data import Ints
from survsieve.errors import Failure
from survsieve.io.tsv import write_rows
from survsieve.selection.fits import Fit, load_fits
from survsieve.selection.run import choose

COLUMNS = ("replicate", "tp", "fp", "fn", "tn", "status")
TRUTH = "truth"


@dataclass(frozen=True)
class Truth(Fit):
    features: Ints
    p: int


def score_replicates(
    fits: Sequence[Fit | Failure], truths: Sequence[Any], method: Method
) -> Iterator[tuple[object, ...]]:
    for replicate, (fit, planted) in enumerate(zip(fits, truths, strict=True), start=1):
        if isinstance(fit, Failure):
            yield replicate, "", "", "", "", fit.reason
            continue
        selected, truth = set(choose(fit, method).selected.tolist()), set(planted.features.tolist())
        nulls, false = planted.p - len(truth), len(selected - truth)
        yield replicate, len(selected & truth), false, len(truth - selected), nulls - false, "ok"


def write_scores(files: Iterable[str], fits_folder: str, methods: Iterable[Method]) -> None:
    load = cache(lambda name: load_fits(Path(fits_folder, f"{name}.npz")))
    for file, method in zip(files, methods, strict=True):
        write_rows(file, COLUMNS, score_replicates(load(method.fit.id), load(TRUTH), method))
