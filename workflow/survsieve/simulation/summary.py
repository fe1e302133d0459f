"""Means over replicates, each with its Monte Carlo standard error."""

import csv
import itertools
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from survsieve.config.simulations import Study


def summarize(file: str | Path) -> dict[str, float]:
    """From one scenario's and method's table. Failed replicates are counted and left out of the means."""
    with Path(file).open(encoding="utf-8", newline="") as handle:
        rows = list(csv.DictReader(handle, delimiter="\t"))
    counts = [[row[key] for key in ("tp", "fp", "fn", "tn")] for row in rows if row["status"] == "ok"]
    tp, fp, fn, tn = np.array(counts, dtype=float).reshape(-1, 4).T
    with np.errstate(invalid="ignore"):
        rates = {
            "fdr": fp / np.maximum(tp + fp, 1),
            "psr": tp / (tp + fn),
            "tnr": tn / (tn + fp),
            "size": tp + fp,
        }
    summary: dict[str, float] = {}
    for name, values in rates.items():
        summary[name] = float(values.mean()) if len(values) else math.nan
        summary[f"{name}_se"] = (
            float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan
        )
    return summary | {"replicates": len(counts), "failed": len(rows) - len(counts)}


def summarize_study(study: Study, methods: Sequence[str], files: Iterable[str]) -> list[dict[str, object]]:
    """A row per scenario and method; `files` come in that order."""
    cells = itertools.product(study.scenarios.items(), methods)
    return [
        {"scenario": name, "method": method}
        | {key: getattr(scenario, key) for key in (*study.grid, "family")}
        | summarize(file)
        for ((name, scenario), method), file in zip(cells, files, strict=True)
    ]
