"""What stands beside a gene list: return rates, agreement between methods, and the yield of noise."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from survsieve.config.methods import Method
from survsieve.data import Ints
from survsieve.errors import Failure
from survsieve.io.atomic import read_json
from survsieve.selection.fits import Fit
from survsieve.selection.run import choose

Lists = Sequence[Ints | Failure]  # per rerun
RATES = {"repeats": "return_rate", "nested": "fold_rate"}
COLUMNS = (
    *("method", "selected", "repeats", "repeat_min", "repeat_max", "always_return", "permutations"),
    *(
        "noise_mean",
        "noise_se",
        "noise_max",
        "noise_nonempty",
        "noise_as_long",
        "failed_reruns",
        "first_failure",
    ),
)


def lists_of(fits: Iterable[Fit | Failure], method: Method) -> Lists:
    return [
        fit if isinstance(fit, Failure) else choose(fit, method).selected.astype(np.int64) for fit in fits
    ]


def _completed(lists: Lists) -> list[Ints]:
    return [genes for genes in lists if not isinstance(genes, Failure)]


def other_lists(
    method: Method, methods: Sequence[Method], lists: Sequence[list[int]]
) -> dict[str, list[int]]:
    """Ridge keeps every feature, so its agreement says nothing."""
    return {
        other.name: selected
        for other, selected in zip(methods, lists, strict=True)
        if other is not method and getattr(other, "penalty", None) != "ridge"
    }


def agreement(selected: Sequence[int], others: Mapping[str, Sequence[int]]) -> list[str]:
    """For each selected feature, the names of the other methods that select it."""
    members = {name: set(genes) for name, genes in others.items()}
    return [", ".join(name for name, genes in members.items() if gene in genes) for gene in selected]


def return_rates(selected: Sequence[int], lists: Lists) -> list[float]:
    done = _completed(lists)
    if not done:
        return [np.nan] * len(selected)
    return np.mean([np.isin(selected, genes) for genes in done], axis=0).tolist()


def gene_columns(
    selected: Sequence[int], reruns: Mapping[str, Lists], others: Mapping[str, Sequence[int]]
) -> dict[str, list[Any]]:
    rates = {name: return_rates(selected, reruns[kind]) for kind, name in RATES.items() if kind in reruns}
    return {**rates, "also_selected_by": agreement(selected, others)}


def summarize(selected: Sequence[int], reruns: Mapping[str, Lists]) -> dict[str, Any]:
    """One method's row of evidence.tsv. Failed reruns are counted, and left out of the rest."""
    row: dict[str, Any] = {"selected": len(selected)}
    if repeats := _completed(reruns.get("repeats", [])):
        sizes = list(map(len, repeats))
        row |= {
            "repeats": len(repeats),
            "repeat_min": min(sizes),
            "repeat_max": max(sizes),
            "always_return": return_rates(selected, repeats).count(1.0),
        }
    if sizes := list(map(len, _completed(reruns.get("noise", [])))):
        row |= {
            "permutations": len(sizes),
            "noise_mean": float(np.mean(sizes)),
            "noise_se": float(np.std(sizes, ddof=1) / np.sqrt(len(sizes))) if len(sizes) > 1 else None,
            "noise_max": max(sizes),
            "noise_nonempty": sum(size > 0 for size in sizes),
            "noise_as_long": sum(size >= len(selected) for size in sizes),
        }
    failures = [genes.reason for lists in reruns.values() for genes in lists if isinstance(genes, Failure)]
    return row | {"failed_reruns": len(failures), "first_failure": failures[0] if failures else ""}


def summary_of(method: str, selected: Sequence[int], reruns: Mapping[str, Lists]) -> dict[str, Any]:
    """The row, and the list length of every rerun."""
    lengths = {kind: list(map(len, _completed(lists))) for kind, lists in reruns.items()}
    return {"method": method, **summarize(selected, reruns), "lengths": lengths}


def read_selected(file: str | Path) -> list[int]:
    """The column positions in the facts of a cohort's gene list."""
    return read_json(file)["selected"]
