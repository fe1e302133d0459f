"""A cohort's gene list as a table, with the facts that a reader needs beside it."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from survsieve.data.outcomes.families import FAMILIES
from survsieve.data.outcomes.outcome import Labels
from survsieve.io.atomic import read_json, write_json
from survsieve.io.tsv import write_rows
from survsieve.selection.choice import Choice
from survsieve.selection.fits import load_fits
from survsieve.selection.registry import parse_method
from survsieve.selection.run import choose

Names = NDArray[np.str_]
GIVEN = "all other features, adjusters and strata"
GROUP_COLUMNS = ("group", "feature", "symbol", "q_value", "direction")


def write_list(file: str | Path, choice: Choice, features: Names, symbols: Names, labels: Labels) -> None:
    columns = {
        "feature": features[choice.selected],
        "symbol": symbols[choice.selected],
        **choice.evidence,
        "direction": np.array([labels.direction(sign) for sign in choice.direction]),
    }
    if "reversed" in columns:
        columns["direction_given"] = np.full(len(choice.selected), GIVEN)
    write_rows(file, list(columns), zip(*(values.tolist() for values in columns.values()), strict=True))


def describe_groups(
    choice: Choice, features: Names, symbols: Names, labels: Labels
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


def write_selection(
    list_file: str, facts_file: str, fit_file: str, method_json: str, family: str, names: tuple[Names, Names]
) -> None:
    """Apply a method's rule to its fit. `names` are the ids and the symbols of all features."""
    method, labels = parse_method(json.loads(method_json)), FAMILIES[family].labels
    choice, (features, symbols) = choose(load_fits(fit_file)[0], method), names
    write_list(list_file, choice, features, symbols, labels)
    facts = {
        "selected": choice.selected.tolist(),
        "guarantee": method.guarantee,
        "why_empty": "" if len(choice.selected) else choice.why_empty,
        "settled": choice.settled,
        "groups": describe_groups(choice, features, symbols, labels),
        "runners_up": [
            (str(features[j]), str(symbols[j]), q_value) for j, q_value in choice.runners_up.items()
        ],
    }
    write_json(facts_file, facts)


def write_groups(file: str, facts_file: str) -> None:
    write_rows(file, GROUP_COLUMNS, read_json(facts_file)["groups"])
