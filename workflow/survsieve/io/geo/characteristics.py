"""GEO's free-text sample characteristics as named fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from survsieve.data.covariates import folded

Metadata = Mapping[str, Sequence[str]]  # one sample's lines, by their name without "!Sample_"
Pair = tuple[str, str]

_PLAIN_FIELDS = {"title": "title", "source_name_ch1": "source name", "description": "description"}
_UNNAMED = "characteristics"
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def field_table(samples: Mapping[str, Metadata]) -> pd.DataFrame:
    """A row of text per sample. Fields are matched by name, since their order differs between samples."""
    pairs = {sample: _pairs(metadata) for sample, metadata in samples.items()}
    prefixes = {prefix for own in pairs.values() for prefix in _prefixes(own)}
    pairs = {sample: [_unnest(pair, prefixes) for pair in own] for sample, own in pairs.items()}
    names = _short_names([key for own in pairs.values() for key, _ in own])
    rows = []
    for sample, own in pairs.items():
        values = defaultdict(list, {"geo_accession": [sample]})
        for key, value in own:
            if value and value not in values[names[key]]:
                values[names[key]].append(value)
        rows.append({name: "; ".join(parts) for name, parts in values.items()})
    return pd.DataFrame(rows, dtype=object).fillna("")


def _pairs(metadata: Metadata) -> list[Pair]:
    pairs = []
    for line, suffix in (("characteristics_ch1", ""), ("characteristics_ch2", " (ch2)")):
        for cell in filter(None, metadata.get(line, ())):
            pairs += [(key + suffix, value) for key, value in map(_split, _unpack(cell))]
    taken = {folded(key) for key, _ in pairs}
    plain = [
        (f"sample {name}" if name in taken else name, value)
        for line, name in _PLAIN_FIELDS.items()
        for value in metadata.get(line, ())
    ]
    return plain + pairs


def _outside_brackets(cell: str) -> str:
    """The cell with what is in brackets blanked out, as in 'Died(0=No,1=Yes) = 1'. Positions stay the same."""
    count = 1
    while count:
        cell, count = _BRACKETS.subn(lambda found: "_" * len(found[0]), cell)
    # A name's bracket that never closes runs up to the value.
    unclosed = re.match(r"([^:=(\[]*)([(\[].*)(?=:)" if ":" in cell else r"([^=(\[]*)([(\[].*)(?==)", cell)
    return unclosed[1] + "_" * len(unclosed[2]) + cell[unclosed.end() :] if unclosed else cell


def _unpack(cell: str) -> list[str]:
    """Older series pack several fields into one cell: 'age: 50; sex: F'."""
    for mark in ";,":
        parts = [part for part in re.finditer(f"[^{mark}]+", _outside_brackets(cell)) if part[0].strip()]
        if len(parts) > 1 and all(re.match(r"\s*[^\W\d][^:=]*[:=]", part[0]) for part in parts):
            return [cell[part.start() : part.end()] for part in parts]
    return [cell]


def _split(cell: str) -> Pair:
    plain = _outside_brackets(cell)
    at = plain.find(":" if ":" in plain else "=")
    return (
        (cell[:at].strip(), cell[at + 1 :].strip())
        if at > 0 and cell[:at].strip()
        else (_UNNAMED, cell.strip())
    )


def _prefixes(pairs: Sequence[Pair]) -> list[str]:
    """A key that one sample has twice, each time with a key inside, as in 'Clinical info: Stage: 3'."""
    counts = Counter(folded(key) for key, value in pairs if ":" in _outside_brackets(value))
    return [key for key, count in counts.items() if count > 1]


def _unnest(pair: Pair, prefixes: set[str]) -> Pair:
    key, value = pair
    if folded(key) not in prefixes or ":" not in _outside_brackets(value):
        return pair
    inner, value = _split(value)
    return f"{key}: {inner}", value


def _short_names(keys: Sequence[str]) -> dict[str, str]:
    """One spelling per field, without its prefix unless another field would then have the same name."""
    spelling: dict[str, str] = {}
    for key in dict.fromkeys(keys):
        spelling.setdefault(folded(key), key)
    tails = {
        key: key[len(key) - len(_outside_brackets(key).rpartition(": ")[2]) :] for key in spelling.values()
    }
    uses = Counter(map(folded, tails.values()))
    names = {key: tail if uses[folded(tail)] == 1 else key for key, tail in tails.items()}
    return {key: names[spelling[folded(key)]] for key in set(keys)}
