"""The clinical columns that a model needs, for each new patient."""

import pandas as pd

from survsieve.cohort.align import Ids, choose_id_column, id_columns, nothing_shared
from survsieve.cohort.clinical import find_column, has_column, numbers, parsed, without_missing
from survsieve.cohort.patients.amounts import amounts
from survsieve.cohort.patients.join import Clinical, join_tables
from survsieve.cohort.sources.source import Source
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.names import is_id_name
from survsieve.new_patients.request import Request
from survsieve.prediction.formula import ClinicalTerm, Formula

RANGES_AWAY = 3  # beyond the training values by so many times their range, a number is in another unit


def clinical_values(
    model: Formula, source: Source, request: Request, samples: pd.Index, named: bool
) -> pd.DataFrame:
    """Missing where a patient has no value or no row. `named` is false if the values' file gave no real ids."""
    terms = {term.name: term for term in model.clinical}
    names, result = [*terms, *model.strata_columns], pd.DataFrame(index=samples)
    if not names:
        return result
    tables = source.tables if source.fields is None else source.users_tables
    joined = _joined(tables, names, samples, named, request)
    own = pd.DataFrame() if source.fields is None else source.fields.iloc[:, 1:].set_axis(samples)
    for name in names:
        table = joined.table if has_column(joined.table.columns, name) else own
        if name not in terms and not has_column(table.columns, name):
            continue  # without the stratum, the pooled baseline serves
        if not tables and not has_column(table.columns, name):
            raise InputError(
                f"the model needs the clinical columns {listed(terms)}: give them with --clinical"
            )
        column = find_column(table.columns, name, "the model needs a column")
        for sample, values in joined.conflicts.get(column, {}).items():
            raise InputError(f"the clinical rows of {sample!r} differ in {column!r}: {listed(values, 4)}")
        term = terms.get(name)
        meant = term.levels if term else [level for stratum in model.strata for level in stratum.levels]
        cells = without_missing(table[column].reindex(samples, fill_value=""), request.missing, meant)
        result[name] = _amounts(cells, term) if term and not term.levels else cells
    return result


def _joined(
    tables: dict[str, pd.DataFrame], names: list[str], samples: pd.Index, named: bool, request: Request
) -> Clinical:
    id_column = request.id_column
    if len(tables) == 1 and not id_column:
        ((where, table),) = tables.items()
        # One patient's id, such as 2, could as well be found among grades or ages.
        others = table.loc[:, [not any(has_column([column], name) for name in names) for column in table]]
        headed = [is_id_name(column) or column == table.columns[0] for column in others]
        if len(table) == len(samples) == 1 and not (named and any(headed)):
            return Clinical(table.set_axis(samples))
        if others.empty:
            raise InputError(f"{where} has no column of sample ids" if len(table) else f"{where} has no rows")
        if any(map(is_id_name, others.columns)) and all(map(str.isdecimal, samples)):
            others = others.loc[:, headed]
        ids = Ids(samples)
        candidates = id_columns(others, ids, None)
        if not candidates[0].found:
            hint = ". Say whose values these are with --sample" * (len(samples) == 1)
            raise InputError(nothing_shared(candidates, ids, where) + hint)
        id_column = choose_id_column(candidates, ids, where).name
    if not tables:
        return Clinical(pd.DataFrame())
    return join_tables(tables, samples.tolist(), id_column, missing=request.missing)


def _amounts(cells: pd.Series, term: ClinicalTerm) -> pd.Series:
    """Judged by the training values, since one patient has no others to stand apart from."""
    values = amounts(cells) if len(parsed(cells)[1]) else numbers(cells)
    if term.limits:
        low, high = term.limits
        margin = RANGES_AWAY * (high - low)
        odd = (values < low - margin) | (values > high + margin) | ((values <= -1) & (low >= 0))
        odd |= (values < low / 10) & (0 < high < 10 * low)  # years, where training had days
        if odd.any():
            raise InputError(
                f"{cells.name!r} is {values[odd].iloc[0]:g} for sample {values.index[odd][0]!r}, and ran from {low:g} "
                f"to {high:g} in training. Is it in another unit? If it means missing, add "
                f"--missing={cells[odd].iloc[0]}"
            )
    return values
