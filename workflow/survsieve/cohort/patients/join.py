"""One row of clinical text per sample, from any number of tables with any number of rows for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from survsieve.cohort.align import IdColumn, Ids, choose_id_column, id_columns, nothing_shared
from survsieve.cohort.clinical import find_column, has_column, without_missing
from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.names import is_id_name

# GDC's export also has rows for a patient's earlier and later cancers.
_PRIMARY_DIAGNOSIS = {"diagnosis_is_primary_disease": ("true",), "classification_of_tumor": ("primary",)}


@dataclass
class Clinical:
    table: pd.DataFrame  # text, indexed by sample
    unmeasured: list[str] = field(default_factory=list)  # ids that match no sample
    # By column and sample: the values of rows that disagree. The table has a blank there.
    conflicts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def join_tables(
    tables: Mapping[str, pd.DataFrame],
    samples: Sequence[str],
    id_column: str | None = None,
    subset: Mapping[str, Sequence[str]] | None = None,
    missing: Sequence[str] = (),
) -> Clinical:
    """`tables` are by file. One without the samples' ids joins by an id column of another, such as the patient's."""
    ids, joined, parts = Ids(samples), Clinical(pd.DataFrame()), list[pd.DataFrame]()
    naming = [where for where, table in tables.items() if id_column and has_column(table.columns, id_column)]
    candidates = {
        where: id_columns(table, ids, id_column if where in naming or not naming else None)
        for where, table in tables.items()
    }
    links: dict[str, pd.Series] = {}
    for where in sorted(tables, key=lambda one: (one in naming, candidates[one][0].merit), reverse=True):
        table, best = tables[where], candidates[where][0]
        if best.found and folded(best.name) in links:
            column = _through(links[folded(best.name)], table, best.name)
        elif best.found:
            column = choose_id_column(candidates[where], ids, where)
        else:
            named = filter(is_id_name, table.columns.drop_duplicates(keep=False))
            linked = [_through(link, table, name) for name in named for link in links.values()]
            column = max([best, *linked], key=lambda one: (len(one.found), one.cells.nunique()))
        if not column.found:
            raise InputError(nothing_shared(candidates[where], ids, where))
        names, rows = zip(*column.rows(), strict=True)
        part = table.iloc[list(rows)].set_axis(pd.Index(names, dtype=object))
        if not parts:
            unused = column.cells[~column.cells.isin(column.cells.iloc[list(rows)])]
            names = tuple(name or f"(row {row + 1} has no id)" for row, name in unused.items())
            joined.unmeasured = [name for name in dict.fromkeys(names) if name not in ids.exact]
        joined.notes.append(_note(where, column))
        for position, (name, cells) in enumerate(part.items()):
            identifies = is_id_name(name) and 10 * cells.nunique() > part.index.nunique()
            if identifies and (parts or position != column.position):
                links.setdefault(folded(name), cells)
        parts.append(_preferred_rows(part, subset or {}, joined.notes))
    _merge(parts, joined, missing)
    return joined


def _through(link: pd.Series, table: pd.DataFrame, name: str) -> IdColumn:
    """`link` holds, by sample, the ids that this table has under `name`."""
    column = id_columns(table, Ids(link), name)[0]
    found = {sample: column.found[key] for sample, key in link.items() if key in column.found}
    return IdColumn(column.position, column.cells, found)


def _note(where: str, column: IdColumn) -> str:
    matched, exact = column.merit
    how = " through their patients or another spelling of their ids" * (exact < matched)
    return f"In {where}, the column {column.name!r} identifies {matched:,} samples{how}."


def _preferred_rows(
    part: pd.DataFrame, subset: Mapping[str, Sequence[str]], notes: list[str]
) -> pd.DataFrame:
    """Where a sample has several rows, those in the subset; then those of the primary diagnosis."""
    for name, values in [*subset.items(), *_PRIMARY_DIAGNOSIS.items()]:
        if part.index.has_duplicates and has_column(part.columns, name):
            cells = part[find_column(part.columns, name, "subset")]
            wanted = cells.map(folded).isin(list(map(folded, values)))
            keep = wanted | ~wanted.groupby(level=0).transform("any")
            if not keep.all():
                notes.append(
                    f"Of a sample's rows, those with {cells.name} = {' or '.join(values)} were used."
                )
            part = part[keep.to_numpy()]
    return part


def _merge(parts: Sequence[pd.DataFrame], joined: Clinical, missing: Sequence[str]) -> None:
    if len(parts) == 1 and parts[0].index.is_unique:
        joined.table = parts[0]
        return
    columns: dict[str, list[pd.Series]] = {}
    for part in parts:
        if part.columns.has_duplicates:
            raise InputError(
                f"a clinical table has two columns named {listed(part.columns[part.columns.duplicated()])}"
            )
        for name, cells in part.items():
            columns.setdefault(folded(name), []).append(cells)
    merged = {}
    for pieces in columns.values():
        cells = pd.concat(pieces).rename(pieces[0].name)
        merged[cells.name] = cells if cells.index.is_unique else _agreed(cells, joined, missing)
    joined.table = pd.DataFrame(merged, dtype=object).fillna("")
    if repeated := len({name for part in parts for name in part.index[part.index.duplicated()]}):
        joined.notes.append(f"Samples with several clinical rows count once ({repeated:,}).")
    if joined.conflicts:
        joined.notes.append(
            f"Where a sample's rows disagree, the value counts as missing: {listed(joined.conflicts, 5)}."
        )


def _agreed(cells: pd.Series, joined: Clinical, missing: Sequence[str]) -> pd.Series:
    """A value per sample. A missing value does not contradict a known one."""
    known = without_missing(cells, missing).dropna()
    known = known[~pd.MultiIndex.from_arrays([known.index, known]).duplicated()]
    disputed = known.index.duplicated(keep=False)
    for sample, value in known[disputed].items():
        joined.conflicts.setdefault(str(cells.name), {}).setdefault(sample, []).append(value)
    agreed = pd.concat([known.where(~disputed, ""), cells])
    return agreed[~agreed.index.duplicated()]
