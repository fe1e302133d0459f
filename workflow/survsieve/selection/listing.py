"""A cohort's gene list as a table, with the facts that a reader needs beside it."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from survsieve.config.methods import Method
from survsieve.io.tsv import write_rows
from survsieve.job import atomic
from survsieve.selection.choice import Choice

DIRECTIONS = {
    "cox": ("lower hazard", "higher hazard"),
    "gaussian": ("lower response", "higher response"),
    "binomial": ("lower odds", "higher odds"),
}


def write_list(
    file: str | Path, choice: Choice, features: NDArray[np.str_], symbols: NDArray[np.str_], family: str
) -> None:
    columns = {
        "feature": features[choice.selected],
        "symbol": symbols[choice.selected],
        **choice.evidence,
        "direction": np.array(DIRECTIONS[family])[(choice.direction > 0).astype(int)],
    }
    write_rows(file, list(columns), zip(*(values.tolist() for values in columns.values()), strict=True))


def write_facts(file: str | Path, choice: Choice, method: Method) -> None:
    facts = {
        "selected": choice.selected.tolist(),
        "guarantee": method.guarantee,
        "why_empty": "" if len(choice.selected) else choice.why_empty,
        "settled": choice.settled,
    }
    with atomic(file) as partial:
        partial.write_text(json.dumps(facts), encoding="utf-8")
