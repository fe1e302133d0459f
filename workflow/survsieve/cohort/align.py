"""Join tables by sample id."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from survsieve.cohort.clinical import find_column
from survsieve.config.preparation import SourceKeys
from survsieve.errors import InputError
from survsieve.io.files import listed


def require_unique_ids(ids: Iterable[str], where: str) -> None:
    twice = [name for name, count in Counter(ids).items() if name and count > 1]
    if twice:
        raise InputError(f"{where} has more than one sample with the id {listed(twice)}")


def _best_columns(
    table: pd.DataFrame, samples: Iterable[str], id_column: str | None
) -> tuple[int, list[int]]:
    """The most ids that any column shares with the samples, and the columns that share so many."""
    wanted = {sample.casefold() for sample in samples} - {""}
    named = id_column and find_column(table.columns, id_column, "id_column")
    shared = {
        position: len(wanted.intersection(map(str.casefold, cells)))
        for position, (name, cells) in enumerate(table.items())
        if not named or name == named
    }
    most = max(shared.values())
    return most, [position for position, count in shared.items() if count == most]


def index_by_id(
    table: pd.DataFrame, samples: Sequence[str], id_column: str | None, where: str
) -> pd.DataFrame:
    """The table indexed by its column of ids, spelled as in `samples` where only letter case differs."""
    most, best = _best_columns(table, samples, id_column)
    ids = table.iloc[:, best[0]]
    if not most:
        raise InputError(
            f"no sample id is in both tables: {where} has {listed(ids, 4)} under {ids.name!r}, and the other has "
            f"{listed(samples, 4)}. Ids must agree as text, so 007 is not 7"
        )
    if any(not table.iloc[:, other].str.casefold().equals(ids.str.casefold()) for other in best[1:]):
        raise InputError(f"{where}: the ids could be in {listed(table.columns[best])}; set id_column")
    exact = set(samples)
    spelling = {sample.casefold(): sample for sample in samples}
    if len(spelling) == len(exact):
        ids = ids.map(lambda name: spelling.get(name.casefold(), name))
    require_unique_ids(ids, where)
    index = [name or f"(row {row} has no id)" for row, name in enumerate(ids, 1)]
    return table.iloc[:, [j for j in range(table.shape[1]) if j != best[0]]].set_axis(index)


def samples_are_rows(values: pd.DataFrame, clinical: pd.DataFrame | None, settings: SourceKeys) -> bool:
    if settings.samples_in:
        return settings.samples_in == "rows"
    longer_is_features = len(values) < values.shape[1]
    if clinical is None:
        return longer_is_features
    rows, columns = (_best_columns(clinical, ids, settings.id_column)[0] for ids in values.axes)
    if 2 * min(rows, columns) > max(rows, columns):
        raise InputError(
            f"clinical values match both the rows and the columns of {settings.expression}; set samples_in"
        )
    return rows > columns if rows or columns else longer_is_features
