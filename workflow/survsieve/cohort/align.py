"""Find the rows of a clinical table that belong to each sample."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

import pandas as pd

from survsieve.cohort.clinical import find_column
from survsieve.cohort.patients.barcodes import Barcode, barcode
from survsieve.config.preparation import SourceKeys
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.names import is_id_name, is_row_label

_PUNCTUATION = re.compile(r"[^\w.]")
_ALIGNMENT = re.compile(r"(?:.*[/\\])?(.+?)(?:[._]?Aligned\..*|[._](?:sorted|dedup|markdup))*\.[bs]am")


def require_unique_ids(ids: Iterable[str], where: str) -> None:
    twice = [name for name, count in Counter(ids).items() if name and count > 1]
    if twice:
        raise InputError(f"{where} has more than one sample with the id {listed(twice)}")


def _plainly(name: str) -> str:
    """In lower case, without the .0 that pandas adds to whole numbers, or the path that featureCounts writes."""
    if name.endswith("am") and (file := _ALIGNMENT.fullmatch(name)):
        name = file[1]
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name.casefold()


def _as_r_writes(name: str) -> str:
    """As R's make.names, in lower case."""
    plain = name if name.replace(".", "").isalnum() else _PUNCTUATION.sub(".", name)
    return (plain if name[:1].isalpha() else f"x{plain}").casefold()


class Ids:
    """Sample ids, ready to be looked for in many columns."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = [name for name in dict.fromkeys(names) if name]
        self.exact = set(self.names)
        lengths = {*map(len, self.names), *map(len, map(_plainly, self.names))}
        self.lengths = {length + step for length in lengths for step in range(-2, 3)}  # an X or a .0

    @cached_property
    def spellings(self) -> list[dict[str, str]]:
        """A looser spelling counts only where it belongs to one sample."""
        return [_unshared(self.names, list(map(spell, self.names))) for spell in (_plainly, _as_r_writes)]

    @cached_property
    def barcodes(self) -> dict[str, Barcode]:
        return {name: code for name in self.names if (code := barcode(name))}

    def find(self, cells: Iterable[str]) -> dict[str, list[str]]:
        """For each sample that has any, the cells that stand for it."""
        distinct = [cell for cell in dict.fromkeys(cells) if cell]
        found = {cell: [cell] for cell in distinct if cell in self.exact}
        if len(found) == len(self.names):
            return found
        left = [cell for cell in distinct if cell not in self.exact and len(cell) in self.lengths]
        for spell, known in zip((_plainly, _as_r_writes), self.spellings, strict=True):
            for spelled, cell in _unshared(left, list(map(spell, left))).items():
                if spelled in known:
                    found.setdefault(known[spelled], [cell])
        return (self._by_patient(distinct) if self.barcodes else {}) | found

    def _by_patient(self, cells: Sequence[str]) -> dict[str, list[str]]:
        """Of a patient's barcodes, those that agree longest with the sample's; failing that, the tumour's."""
        patients = defaultdict(list)
        for cell in cells:
            if cell[0] in "Tt" and (code := barcode(cell)):
                patients[code.patient].append((code, cell))
        found = {}
        for name, own in self.barcodes.items():
            closeness = {
                cell: (code == own, code[:3] == own[:3], code.kind == own.kind, -code.rank)
                for code, cell in patients.get(own.patient, ())
            }
            if closeness:
                found[name] = [cell for cell, close in closeness.items() if close == max(closeness.values())]
        return found


def _unshared(names: Sequence[str], spelled: Sequence[str]) -> dict[str, str]:
    uses = Counter(spelled)
    return {key: name for key, name in zip(spelled, names, strict=True) if uses[key] == 1}


@dataclass(frozen=True)
class IdColumn:
    position: int
    cells: pd.Series
    found: dict[str, list[str]]  # by sample

    @property
    def name(self) -> str:
        return str(self.cells.name)

    @cached_property
    def merit(self) -> tuple[int, int]:
        """The samples that it finds, and those found to the letter."""
        return len(self.found), sum(cells == [sample] for sample, cells in self.found.items())

    @property
    def counts_rows(self) -> bool:
        """Whole numbers without a real heading, as R and pandas write before the columns."""
        return is_row_label(self.name) and all(map(str.isdigit, self.cells))

    def matches_by_chance(self, samples: Ids) -> bool:
        """As some ages and times equal ids that are numbers."""
        if not self.found or is_id_name(self.name) or is_row_label(self.name):
            return False
        few = len(self.found) < 0.8 * min(len(samples.names), len(self.cells))
        return self.position > 0 and (few or not self.cells.is_unique) and all(map(str.isdecimal, self.found))

    def rows(self) -> list[tuple[str, int]]:
        """Each sample with each of its rows."""
        places = defaultdict(list)
        for row, cell in enumerate(self.cells.tolist()):
            places[cell].append(row)
        return [(name, row) for name, cells in self.found.items() for cell in cells for row in places[cell]]


def id_columns(table: pd.DataFrame, samples: Ids, id_column: str | None) -> list[IdColumn]:
    """The candidates, the best first."""
    named = id_column and find_column(table.columns, id_column, "id_column")
    columns = [
        IdColumn(position, cells, samples.find(cells.tolist()))
        for position, (name, cells) in enumerate(table.items())
        if not named or name == named
    ]
    if not named:
        columns = [
            replace(column, found={}) if column.matches_by_chance(samples) else column for column in columns
        ]
    return sorted(columns, key=lambda column: column.merit, reverse=True)


def choose_id_column(columns: Sequence[IdColumn], samples: Ids, where: str) -> IdColumn:
    """The column that finds most samples, unless another could as well be meant and would pair them otherwise."""
    best = columns[0]
    if len(samples.barcodes) == len(samples.names) and all(
        _same_patients(best, other) for other in columns if other.merit == best.merit
    ):
        return best
    rivals = [best, *(other for other in columns[1:] if _rivals(other, best))]
    if any(is_id_name(column.name) for column in rivals):
        rivals = [column for column in rivals if not column.counts_rows]
    chosen = rivals[0]
    if chosen.counts_rows and (named := [column.name for column in columns if is_id_name(column.name)]):
        raise InputError(
            f"{where}: only its row numbers match the sample ids, and its column {named[0]!r} does not. "
            f"Correct the ids, or set id_column: {chosen.name} if those numbers are the ids"
        )
    if any(not set(other.rows()) <= set(chosen.rows()) for other in rivals[1:]):
        raise InputError(f"{where}: the ids could be in {listed(one.name for one in rivals)}; set id_column")
    _require_one_origin(set(chosen.cells), samples.exact, where)
    return chosen


def _require_one_origin(cells: set[str], samples: set[str], where: str) -> None:
    """Rows that pandas numbered from 0 and R from 1 would give each patient a neighbour's outcome."""
    if len(cells) == len(samples) and cells ^ samples == {"0", str(len(cells))}:
        raise InputError(
            f"{where} and the expression table number their {len(cells):,} samples differently, one from 0 and "
            "the other from 1. Give both the same ids"
        )


def _same_patients(first: IdColumn, second: IdColumn) -> bool:
    codes = zip(map(barcode, first.cells), map(barcode, second.cells), strict=True)
    return all(one.patient == other.patient for one, other in codes if one and other)


def _rivals(other: IdColumn, best: IdColumn) -> bool:
    share = len(other.found) / len(best.found)
    if share == 1 or not share:
        return bool(share)
    if is_id_name(other.name):
        return share >= 0.5 or best.counts_rows
    return best.counts_rows and share >= 0.5 and other.cells.is_unique


def nothing_shared(columns: Sequence[IdColumn], samples: Ids, where: str) -> str:
    def likeness(pair: tuple[IdColumn, str, str]) -> float:
        return SequenceMatcher(None, pair[1].casefold()[:80], pair[2].casefold()[:80]).ratio()

    # A few cells of each column show which holds the ids; then one sample is sought in all of it.
    few = samples.names[:2] or [""]
    pairs = ((one, cell, name) for one in columns[:300] for cell in one.cells.iloc[:50] for name in few)
    column, _, name = max(pairs, key=lambda pair: likeness(pair) + 0.3 * is_id_name(pair[0].name))
    _, cell, _ = max(((column, cell, name) for cell in column.cells.iloc[:20_000]), key=likeness)
    return (
        f"no sample id is in both tables. The nearest pair is {cell!r}, under {column.name!r} in {where}, and "
        f"{name!r} among the samples {listed(samples.names, 4)}. Ids must agree as text, so 007 is not 7"
    )


def samples_are_rows(values: pd.DataFrame, clinical: Sequence[pd.DataFrame], settings: SourceKeys) -> bool:
    if settings.samples_in:
        return settings.samples_in == "rows"
    longer_is_features = len(values) < values.shape[1]
    if not clinical:
        return longer_is_features
    named = settings.id_column if len(clinical) == 1 else None
    rows, columns = (
        max(len(id_columns(table, ids, named)[0].found) for table in clinical)
        for ids in map(Ids, values.axes)
    )
    if 2 * min(rows, columns) > max(rows, columns):
        # Entrez ids match ages and row numbers, but far from all of them do.
        shares = rows / len(values), columns / values.shape[1]
        if 4 * min(shares) < max(shares):
            return shares[0] > shares[1]
        raise InputError(
            f"clinical values match both the rows and the columns of {settings.expression}; set samples_in"
        )
    if rows and columns:
        return rows / len(values) > columns / values.shape[1]
    return rows > columns if rows or columns else longer_is_features
