"""What feature ids say about genes, and which features of two tables are the same. Position never counts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from survsieve.cohort.features import unique_names
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Floats
from survsieve.io.geo.annotation import SEPARATOR, clean_symbols, symbol_column

_ENSEMBL = re.compile(r"(ENS[A-Z]*[GTP]\d{6,})(?:\.\d+(?:_\d+)?)?(_PAR_Y)?", re.IGNORECASE)
_ENTREZ = re.compile(r"(.+?)(?:\|(\d+)| \((\d{3,})\))")  # TP53|7157 or TP53 (7157)
_MUTATION = re.compile(r"(.+)[_. ]mut(?:ation|ated)?", re.IGNORECASE)
_MODIFIED = re.compile(r"\|.*?[_-](p[sty]\d.*|cleaved.*|acetyl.*)")  # of a protein, in lower case
_NUMBERED = re.compile(r"(.*) \(\d\d?\)|unnamed \(\d+\)")  # as `unique_names` writes a repeated or blank id


def symbols_in(ids: Sequence[str]) -> list[str]:
    """The symbols within ids such as YWHAE|14-3-3_epsilon, TP53|7157, tp53_mut or brca1; otherwise empty."""
    stems = {name.rstrip("0123456789") for name in ids[:200]}
    lowered = len(stems) >= max(2, min(5, len(ids) / 2)) and all(name == name.lower() for name in ids)
    return [_symbol_in(name, lowered) for name in ids]


def _symbol_in(name: str, lowered: bool) -> str:
    symbol = ""
    if _ENSEMBL.search(name):
        symbol = _ENSEMBL.sub("", name).strip("|_:- ()")
    elif found := _ENTREZ.fullmatch(name) or _MUTATION.fullmatch(name):
        symbol = found[1]
    elif "|" in name:
        symbol = SEPARATOR.join(name.partition("|")[0].split())
    elif lowered and re.fullmatch(r"(?!hsa-|mmu-|cg\d|rs\d)[a-z][a-z\d-]{1,11}", name):
        symbol = name
    if lowered or (symbol.islower() and _MUTATION.fullmatch(name)):
        symbol = re.sub(r"(?<=[\dXY])ORF(?=\d)", "orf", symbol.upper())
    return "" if symbol in ("?", "NA") else symbol


def read_labels(text: pd.DataFrame) -> tuple[list[str], list[str] | None, list[str], list[str]]:
    """From the label columns of a table with features in rows: ids, any symbols, accessions, and unused columns.

    A feature whose first cell is blank goes by its accession.
    """
    names, used = list(text.columns), {0}
    ids, accessions = text.iloc[:, 0].tolist(), [list[str]() for _ in range(len(text))]
    for position, (name, column) in enumerate(text.items()):
        cells = [cell.removesuffix(".0") for cell in column.tolist()]
        is_entrez = re.search("entrez|ncbi|locus.?(link|id)", name, re.IGNORECASE)
        if is_entrez or (position and any(map(_ENSEMBL.fullmatch, cells[:50]))):
            used.add(position)
            for row, cell in enumerate(cells):
                if (cell.isdigit() and int(cell) > 0) if is_entrez else _ENSEMBL.fullmatch(cell):
                    accessions[row].append(f"entrez:{cell}" if is_entrez else cell)
                    ids[row] = cell if ids[row] in ("", "?", "NA", "-", "---") else ids[row]
    symbols = None
    named_first = "symbol" in names[0].lower()
    if symbol := symbol_column(names if named_first else names[1:]):
        position = 0 if named_first and symbol == names[0] else names.index(symbol, 1)
        symbols = [
            own or plain
            for plain in clean_symbols(text.iloc[:, position])
            for own in [_symbol_in(plain, False)]
        ]
        used.add(position)
    unused = [name for position, name in enumerate(names) if position not in used]
    return ids, symbols, [" ".join(own) for own in accessions], unused


@dataclass(frozen=True)
class Genes:
    ids: Sequence[str]
    symbols: Sequence[str]  # empty where unknown
    accessions: Sequence[str]  # such as "entrez:7157 ENSG00000141510.17"; empty where the id says it all

    @classmethod
    def of(cls, cohort: PreparedCohort) -> Self:
        return cls.prepared(cohort.data.feature_names.tolist(), cohort.symbols.tolist(), cohort.preparation)

    @classmethod
    def prepared(cls, ids: Sequence[str], symbols: Sequence[str], preparation: Mapping[str, Any]) -> Self:
        known, probes = preparation.get("accessions", {}), preparation.get("probes", {})
        return cls(ids, symbols, [known.get(probes.get(name, [name])[0], "") for name in ids])

    @classmethod
    def named(
        cls, ids: Sequence[str], symbols: Sequence[str] | None = None, accessions: Sequence[str] | None = None
    ) -> Self:
        """As a table names them."""
        return cls(unique_names(ids), symbols or symbols_in(ids), accessions or [""] * len(ids))


@dataclass(frozen=True)
class _Keys:
    """What one feature can be found by, the surest first."""

    name: str
    accessions: tuple[str, ...]
    gene: str
    symbol: str


def _keys(genes: Genes, numbered_ids_count: bool) -> list[_Keys]:
    return _parsed(Genes(tuple(genes.ids), tuple(genes.symbols), tuple(genes.accessions)), numbered_ids_count)


@lru_cache(maxsize=16)  # a pool matches each of its studies with all the others
def _parsed(genes: Genes, numbered_ids_count: bool) -> list[_Keys]:
    ids = [name.casefold() for name in genes.ids]
    repeated = {found[1] for name in ids if (found := _NUMBERED.fullmatch(name))}
    keys = []
    for name, symbol, accessions in zip(ids, genes.symbols, genes.accessions, strict=True):
        numbered, symbol = _NUMBERED.fullmatch(name), symbol.casefold()
        plain = "" if name.startswith("unnamed (") else numbered[1] if numbered else name
        # A gene's mutation or phosphorylation is not its expression.
        form = (
            " mutation"
            if _MUTATION.fullmatch(plain)
            else f" {found[1]}"
            if (found := _MODIFIED.search(plain))
            else ""
        )
        known = ["".join(parts).casefold() for parts in _ENSEMBL.findall(f"{plain} {accessions}")]
        known += [one for one in accessions.split() if one.startswith("entrez:")]
        if entrez := _ENTREZ.fullmatch(plain):
            known.append(f"entrez:{entrez[2] or entrez[3]}")
        is_own = plain and (numbered_ids_count or plain not in repeated)
        gene = (symbol or plain) and re.sub(r"[^\w]", ".", symbol or plain) + form  # R writes HLA-A as HLA.A
        gene = re.sub(r"^x(?=\d+_)", "", gene)  # and 1007_s_at as X1007_s_at
        keys.append(_Keys(name if is_own else "", tuple(one + form for one in known), gene, symbol))
    return keys


def has_form(name: str) -> bool:
    """Does the id name a gene's mutation or a modified protein, which its symbol alone would not say?"""
    return bool(_MUTATION.fullmatch(name) or _MODIFIED.search(name.casefold()))


def accessions_in(genes: Genes, column: int) -> str:
    """Those beside the id, and an Ensembl id within it."""
    within = _ENSEMBL.search(genes.ids[column])
    return genes.accessions[column] or (within[0] if within else "")


def _only_count(genes: Genes) -> bool:
    """Are the ids just 1, 2, 3 or V1, V2, V3, perhaps with some dropped?"""
    numbers = [name.removeprefix("V") for name in genes.ids]
    if not numbers or not all(map(str.isdecimal, numbers)) or any(genes.accessions) or any(genes.symbols):
        return False
    return max(map(int, numbers)) <= 1.5 * len(numbers)


def match_genes(own: Genes, other: Genes, same_layout: bool = False) -> list[list[int]]:
    """For each of `own`, the positions in `other` of the same feature; several are to be averaged.

    An id matches unless the two symbols disagree, since platforms reuse plain numbers. Then come the Ensembl id
    without its version, the Entrez id, and the symbol, for which an id stands in. Ids that only number the rows
    match nothing, unless `same_layout` says that both tables come from one pipeline.
    """
    if not same_layout and _only_count(own) and _only_count(other):
        return [[] for _ in own.ids]
    theirs = _keys(other, same_layout)
    by_name = {keys.name: position for position, keys in enumerate(theirs) if keys.name}
    by_accession, by_gene = defaultdict(list), defaultdict(list)
    for position, keys in enumerate(theirs):
        for accession in dict.fromkeys(_with_bare_number(keys)):
            by_accession[accession].append(position)
        if keys.gene:
            by_gene[keys.gene].append(position)

    def find(keys: _Keys) -> list[int]:
        same = next((by_accession[one] for one in _with_bare_number(keys) if one in by_accession), [])
        if (position := by_name.get(keys.name)) is not None:
            agree = not keys.symbol or theirs[position].symbol in ("", keys.symbol)
            if position in same or (agree and not same):
                return [position]
        return same or by_gene.get(keys.gene, [])

    return list(map(find, _keys(own, same_layout)))


def _with_bare_number(keys: _Keys) -> tuple[str, ...]:
    """A number without a symbol may be an Entrez id."""
    return keys.accessions or ((f"entrez:{keys.name}",) if keys.name.isdecimal() and not keys.symbol else ())


def gather(X: Floats, sources: Sequence[Sequence[int]]) -> tuple[Floats, Bools]:
    """A column for each entry of `sources`, the mean of those columns of X or else 0, and which had any."""
    found = np.array([bool(columns) for columns in sources], bool)
    values = X.take([columns[0] if columns else 0 for columns in sources], axis=1)
    values[:, ~found] = 0
    for target, columns in enumerate(sources):
        if len(columns) > 1:
            values[:, target] = X[:, columns].mean(axis=1)
    return values, found


def match_cohorts(own: PreparedCohort, other: PreparedCohort, same_layout: bool = False) -> list[list[int]]:
    """As `match_genes`. Mutations and measurements of one gene are not the same feature."""
    kinds = [cohort.preparation.get("scale") == "binary" for cohort in (own, other)]
    if kinds[0] != kinds[1] and not any(map(_MUTATION.fullmatch, own.data.feature_names.tolist())):
        return [[] for _ in range(own.data.p)]
    return match_genes(Genes.of(own), Genes.of(other), same_layout or own.data.features is None)
