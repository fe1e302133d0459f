"""Count a method's right and wrong picks on each replicate."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from survsieve.config.methods import Method
from survsieve.io.tsv import write_rows
from survsieve.selection.choice import Arrays
from survsieve.selection.run import choose
from survsieve.selection.store import load_fits

COLUMNS = ("replicate", "tp", "fp", "fn", "tn", "status")


def score_replicates(fits: Sequence[Arrays | str], method: Method) -> Iterator[tuple[object, ...]]:
    for replicate, fit in enumerate(fits, start=1):
        if isinstance(fit, str):
            yield replicate, "", "", "", "", fit
            continue
        selected, truth = set(choose(fit, method).selected.tolist()), set(fit["truth"].tolist())
        nulls = int(fit["n_features"]) - len(truth)
        false = len(selected - truth)
        yield replicate, len(selected & truth), false, len(truth - selected), nulls - false, "ok"


def write_scores(file: str, fits_folder: str, method: Method) -> None:
    write_rows(file, COLUMNS, score_replicates(load_fits(Path(fits_folder, f"{method.fit.id}.npz")), method))
