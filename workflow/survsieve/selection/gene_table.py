"""A cohort's gene list as a table, with the facts that a reader needs beside it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from survsieve.config.methods import Method
from survsieve.data.outcomes.outcome import Labels
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_rows
from survsieve.selection.choice import Choice

GROUP_COLUMNS = ("group", "feature", "symbol", "q_value", "direction")


def write_list(
    file: str | Path, choice: Choice, features: NDArray[np.str_], symbols: NDArray[np.str_], labels: Labels
) -> None:
    columns = {
        "feature": features[choice.selected],
        "symbol": symbols[choice.selected],
        **choice.evidence,
        "direction": np.array([labels.direction(sign) for sign in choice.direction]),
    }
    write_rows(file, list(columns), zip(*(values.tolist() for values in columns.values()), strict=True))


def describe_groups(
    choice: Choice, features: NDArray[np.str_], symbols: NDArray[np.str_], labels: Labels
) -> list[tuple[object, ...]]:
    """A row of GROUP_COLUMNS per member. The direction is that of a group's first member."""
    return [
        (
            number,
            str(features[member]),
            str(symbols[member]),
            group.q_value,
            labels.direction(group.direction) if member == group.members[0] else "",
        )
        for number, group in enumerate(choice.groups, start=1)
        for member in group.members
    ]


def write_facts(
    file: str | Path, choice: Choice, method: Method, groups: Sequence[tuple[object, ...]] = ()
) -> None:
    facts = {
        "selected": choice.selected.tolist(),
        "guarantee": method.guarantee,
        "why_empty": "" if len(choice.selected) else choice.why_empty,
        "settled": choice.settled,
        "groups": groups,
    }
    write_json(file, facts)
