"""Code the outcome and the covariates, and say for every sample why it is in or out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort import clinical as columns
from survsieve.config.preparation import SampleKeys
from survsieve.data import survival_array
from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.io.files import listed


@dataclass(frozen=True)
class Samples:
    account: pd.DataFrame  # every sample of either table
    clinical: pd.DataFrame  # the included ones, typed; the model's columns go by their names in the config
    y: Any
    notes: list[str]


class _Ledger:
    """Each sample's first reason for exclusion, and the clinical cells of those still in."""

    def __init__(self, table: pd.DataFrame, measured: pd.Index, missing: tuple[str, ...]) -> None:
        self.table, self.missing = table, missing
        self.reasons = pd.Series(
            "", measured.append(table.index.difference(measured, sort=False)), dtype=object
        )
        self.exclude(measured.difference(table.index), "not in the clinical table")
        self.exclude(table.index.difference(measured), "not in the expression table")

    @property
    def included(self) -> pd.Index:
        return self.reasons.index[self.reasons == ""]

    def exclude(self, samples: pd.Index, reason: str) -> None:
        self.reasons.loc[samples.intersection(self.included)] = reason

    def exclude_missing(self, values: pd.Series) -> None:
        self.exclude(values.index[values.isna()], f"{values.name} is missing")

    def cells(self, name: str, key: str, meant: tuple[str, ...] = ()) -> pd.Series:
        column = self.table[columns.find_column(self.table.columns, name, key)]
        return columns.without_missing(column[self.included], self.missing, meant)

    def summary(self) -> str:
        counts = self.reasons[self.reasons != ""].value_counts()
        return "; ".join(f"{reason} ({count:,})" for reason, count in counts.items())


def choose_samples(table: pd.DataFrame, gaps: pd.Series, settings: SampleKeys) -> Samples:
    """`table` is indexed by id, and `gaps` holds each measured sample's share of missing expression values."""
    ledger = _Ledger(table, gaps.index, settings.missing)
    _subset(ledger, settings)
    outcome = _survival(ledger, settings) if settings.outcome_type.timed else _response(ledger, settings)
    for key in ("adjust", "strata"):
        for name in getattr(settings, key):
            ledger.exclude_missing(ledger.cells(name, key))
    ledger.exclude(gaps.index[gaps > 0.5], "most expression values are missing")
    if len(ledger.included) < 2:
        raise InputError(f"fewer than 2 samples are left. Excluded: {ledger.summary()}")
    kept = outcome.loc[ledger.included]
    if settings.outcome_type.timed:
        y = survival_array(kept["event"].to_numpy() == 1, kept["time"].to_numpy())
    else:
        y = kept["outcome"].to_numpy()
    account = outcome.reindex(ledger.reasons.index).astype({"event": "Int64"})
    account = account.assign(included=ledger.reasons == "", reason=ledger.reasons).reset_index(names="sample")
    return Samples(account, _typed(ledger, settings), y, _notes(ledger, kept, settings))


def _subset(ledger: _Ledger, settings: SampleKeys) -> None:
    named = [(ledger.cells(name, "subset"), values) for name, values in settings.subset.items()]
    for cells, values in named:
        plain = cells.fillna("").map(folded)
        if absent := [value for value in values if folded(value) not in set(plain)]:
            raise InputError(
                f"subset: no sample has {listed(absent)} in {cells.name!r}. Its values are {columns.counted(cells)}"
            )
        ledger.exclude(
            cells.index[~plain.isin(list(map(folded, values)))], f"outside the subset of {cells.name}"
        )


def _survival(ledger: _Ledger, settings: SampleKeys) -> pd.DataFrame:
    status = settings.status
    assert settings.time and status
    time = columns.numbers(ledger.cells(settings.time, "time"))
    event = columns.coded(
        ledger.cells(status.column, "status", status.event + status.censored),
        status.event,
        status.censored,
        "event, censored",
    )
    if len(negative := time[time < 0]):
        raise InputError(
            f"{time.name!r} is negative ({negative.iloc[0]:g}) for sample {listed(negative.index)}"
        )
    ledger.exclude_missing(time)
    ledger.exclude_missing(event)
    if settings.drop_time_zero:
        ledger.exclude(time.index[time == 0], "follow-up time is 0")
    return pd.DataFrame({"time": time, "event": event})


def _response(ledger: _Ledger, settings: SampleKeys) -> pd.DataFrame:
    outcome = settings.outcome
    assert outcome
    cells = ledger.cells(outcome.column, "outcome", outcome.case + outcome.control)
    binary = settings.outcome_type.has_classes
    values = (
        columns.coded(cells, outcome.case, outcome.control, "case, control")
        if binary
        else columns.numbers(cells)
    )
    ledger.exclude_missing(values)
    if values.nunique() == 1:
        raise InputError(f"the outcome {cells.name!r} does not vary: {columns.counted(cells)}")
    return pd.DataFrame({"time": np.nan, "event": values if binary else np.nan, "outcome": values})


def _typed(ledger: _Ledger, settings: SampleKeys) -> pd.DataFrame:
    table = ledger.table.loc[ledger.included]
    found = {
        key: {columns.find_column(table.columns, name, key): name for name in getattr(settings, key)}
        for key in ("categorical", "adjust", "strata", "outcome_columns")
    }
    in_config = found["outcome_columns"] | found["adjust"] | found["strata"]
    typed: dict[str, pd.Series] = {}
    for column, text in table.items():
        cells = columns.without_missing(text, settings.missing)
        if column not in found["categorical"]:
            cells = columns.covariate(cells) if column in found["adjust"] else columns.typed(cells)
        name = in_config.get(column, column)
        typed[name if name not in typed else f"{name} ({len(typed) + 1})"] = cells
    if twice := set(settings.adjust + settings.strata + settings.outcome_columns) - set(typed):
        raise InputError(f"the column {listed(twice)} has two roles among the outcome, adjust and strata")
    return pd.DataFrame(typed)


def _notes(ledger: _Ledger, kept: pd.DataFrame, settings: SampleKeys) -> list[str]:
    excluded = f" Excluded: {ledger.summary()}." if ledger.summary() else ""
    notes = [f"{len(kept):,} of {len(ledger.reasons):,} samples were included.{excluded}"]
    events = int(kept["event"].sum())
    if settings.status:
        notes.append(
            f"Follow-up time is {settings.time}; an event is {settings.status.column} = "
            f"{' or '.join(settings.status.event)} ({events:,} events)."
        )
        if zeros := int((kept["time"] == 0).sum()):
            notes.append(f"Samples with follow-up time 0 were kept ({zeros:,}).")
    elif settings.outcome:
        cases = f"; a case is {' or '.join(settings.outcome.case)} ({events:,} cases)"
        notes.append(
            f"The outcome is {settings.outcome.column}{cases if settings.outcome_type.has_classes else ''}."
        )
    return notes
