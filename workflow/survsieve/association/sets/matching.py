"""Find a collection's genes among a cohort's features."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from survsieve.association.sets.gmt import read_gmt
from survsieve.cohort.store import PreparedCohort
from survsieve.io.files import listed

LEAST_GENES = 3  # measured, for a set to be tested
FEW = 0.2  # as a share of the collection's genes, and also of the cohort's
_SEVERAL = re.compile(r"///|\|")
_ENSEMBL = re.compile(r"(ens[a-z]*\d{6,})(\.\d+)?")


@dataclass(frozen=True)
class MatchedSets:
    """Features of the same name are one gene, so that a gene with many probes counts once."""

    names: list[str]
    listed: list[int]  # the sets' sizes in the file
    genes: list[str]
    features: csr_array  # genes x features
    members: csr_array  # sets x genes
    note: str
    few: bool


def load_sets(file: str | Path, cohort: PreparedCohort) -> MatchedSets:
    return match_sets(read_gmt(file), cohort.data.feature_names.tolist(), cohort.symbols.tolist())


def match_sets(sets: Mapping[str, Sequence[str]], ids: Sequence[str], symbols: Sequence[str]) -> MatchedSets:
    """By symbol in any letter case, or by id where a feature has no symbol. An Ensembl id always serves."""
    position: dict[str, int] = {}
    genes: list[str] = []
    aliases: dict[str, int] = {}
    owners = []
    for feature, symbol in zip(ids, symbols, strict=True):
        owner = position.setdefault(_key(symbol or feature), len(genes))
        if owner == len(genes):
            genes.append(symbol or feature)
        owners.append(owner)
        aliases |= {_key(part): owner for part in _SEVERAL.split(symbol or feature)}
        if _ENSEMBL.fullmatch(feature.casefold()):
            aliases[_key(feature)] = owner
    position = aliases | position  # a gene's own probes, before those that it shares with others
    wanted = {
        gene: position.get(_key(gene)) for gene in dict.fromkeys(g for own in sets.values() for g in own)
    }
    rows = [sorted({found for gene in own if (found := wanted[gene]) is not None}) for own in sets.values()]
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.array([gene for row in rows for gene in row], np.int64)
    members = csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(genes)))
    features = csr_array((np.ones(len(ids), np.float32), (owners, np.arange(len(ids)))))
    count, tested = len(np.unique(columns)), sum(len(row) >= LEAST_GENES for row in rows)
    note = (
        f"{count:,} of the {len(wanted):,} genes in the gene sets are among the cohort's {len(genes):,}, and "
        f"{tested:,} of the {len(sets):,} sets have the {LEAST_GENES} or more that a test needs."
    )
    if few := count < FEW * min(len(wanted), len(genes)) or not tested:
        note = (
            f"Few genes match: {note} The sets name genes like {listed(list(wanted)[:3])}, and the cohort like "
            f"{listed(genes[:3])}. Check the species and the kind of name; the key annotation gives ids their symbols."
        )
    return MatchedSets(list(sets), [len(own) for own in sets.values()], genes, features, members, note, few)


def _key(name: str) -> str:
    folded = name.strip().casefold()
    return found[1] if (found := _ENSEMBL.fullmatch(folded)) else folded
