"""Each sample's follow-up: when it began and ended, and how."""

import math
import re
from collections.abc import Sequence
from functools import reduce

import pandas as pd

from survsieve.cohort.clinical import coded, find_column, has_column
from survsieve.cohort.patients.amounts import amounts, written_unit
from survsieve.cohort.patients.dates import day_numbers, look_like_dates
from survsieve.cohort.patients.ledger import Ledger
from survsieve.config.preparation import Dates, SampleKeys
from survsieve.errors import InputError
from survsieve.io.files import listed

_UNITS = {"days": "days?", "weeks": "weeks?|wks?", "months": "months?|mos?|mths?", "years": "years?|yrs?"}
_LIST_BOTH = (
    "If their time is in another column, list both, as in time: [days_to_death, days_to_last_follow_up]"
)
_FILL_ENTRY = "Give an entry also to those who were at risk from the start"


def follow_up(ledger: Ledger, settings: SampleKeys) -> tuple[pd.DataFrame, str]:
    """Time and event, and entry and competing where named, with the unit of time. Excludes samples without them."""
    status = settings.status
    assert settings.time and status
    others = status.censored + status.competing
    ending = ledger.cells(status.column, "status", status.event + others)
    event = coded(ending, status.event, others, "event, censored, competing")
    competing = coded(ending, status.competing, status.event + status.censored, "competing")
    ended = event + competing
    if isinstance(settings.time, Dates):
        time, entry, unit = *_between_dates(ledger, settings.time, settings.entry, ended), "days"
        if settings.time_unit not in (None, unit):
            raise InputError("time_unit: the time between two dates is in days; leave the key out")
    else:
        time, entry, unit = _durations(ledger, settings, ended)
    table = pd.DataFrame({"time": time, "event": event})
    for values in (time, entry):
        if values is not None and len(negative := values[values < 0]):
            raise InputError(
                f"{values.name!r} is negative ({negative.iloc[0]:g}) for sample {listed(negative.index)}. "
                "Correct it, or list it under missing"
            )
    _require_missing_alike(time, event, competing, _LIST_BOTH)
    _require_censored_samples(time, ended)
    ledger.exclude_missing(time)
    ledger.exclude_missing(event)
    if settings.drop_time_zero:
        ledger.exclude(time.index[time == 0], "follow-up time is 0")
    if entry is not None:
        known = entry.loc[ledger.included]
        _require_missing_alike(known, event.loc[known.index], competing.loc[known.index], _FILL_ENTRY)
        ledger.exclude_missing(entry)
        ledger.exclude(time.index[entry >= time], "entry is not before the end of follow-up")
        table["entry"] = entry
    if status.competing:
        table["competing"] = competing
    return table, settings.time_unit or unit


def _first_known(columns: Sequence[pd.Series], ended: pd.Series) -> pd.Series:
    """A last visit must not come before the column of deaths, but a relapse may."""
    only_events = [column[ended == 0].count() <= 0.05 * column.count() for column in columns]
    for place, later in enumerate(columns):
        if only_events[place] and not all(only_events[:place]):
            cut_short = (later > reduce(pd.Series.fillna, columns[:place])) & (ended == 1)
            if cut_short.any():
                raise InputError(
                    f"time: {later.name!r} is known only for events, yet an earlier column would end the follow-up "
                    f"of {listed(later.index[cut_short], 3)} before it. List {later.name!r} first"
                )
    return reduce(pd.Series.fillna, columns).rename(" or ".join(str(column.name) for column in columns))


def _between_dates(
    ledger: Ledger, dates: Dates, entry: str | None, ended: pd.Series
) -> tuple[pd.Series, pd.Series | None]:
    cells = [ledger.cells(name, "time") for name in (dates.start, *dates.end)]
    entered = ledger.cells(entry, "entry") if entry else None
    if entered is not None and look_like_dates(entered, may_be_ages=False):
        start, *ends, day = day_numbers([*cells, entered])
        delay = (day - start).rename(entered.name)
    else:
        start, *ends = day_numbers(cells)
        if entered is not None and _unit(ledger, entered) not in ("", "days"):
            raise InputError(f"entry: beside dates, {entered.name!r} must hold dates or days")
        delay = None if entered is None else amounts(entered)
    end = _first_known(ends, ended)
    return (end - start).rename(f"the time from {start.name} to {end.name}"), delay


def _durations(
    ledger: Ledger, settings: SampleKeys, ended: pd.Series
) -> tuple[pd.Series, pd.Series | None, str]:
    cells = [ledger.cells(name, "time") for name in settings.time_columns]
    entered = [ledger.cells(settings.entry, "entry")] if settings.entry else []
    for column in cells + entered:
        if look_like_dates(column, may_be_ages=bool(entered)):
            raise InputError(
                f"{column.name!r} holds dates, such as {column.dropna().iloc[0]}, and not lengths of time. "
                f"Name two dates, as in time: {{start: diagnosed, end: {cells[0].name}}}"
            )
    units = {unit: column.name for column in cells + entered if (unit := _unit(ledger, column))}
    if len(units) > 1 and not settings.time_unit:
        raise InputError(
            f"the columns {listed(units.values())} seem to be in {' and '.join(units)}. Convert them, or set "
            "time_unit if they do share a unit"
        )
    time = _first_known(list(map(amounts, cells)), ended)
    return time, amounts(entered[0]) if entered else None, next(iter(units), "")


def _unit(ledger: Ledger, cells: pd.Series) -> str:
    """From the cells, the column's name, or a column beside it such as Xena's OS.unit."""
    name = str(cells.name)
    said = [written_unit(cells), re.sub("(?<=[a-z])(?=[A-Z])", " ", name)]
    for beside in (f"{name}_unit", re.sub("time$", "unit", name)):
        if beside != name and has_column(ledger.table.columns, beside):
            said.append(" ".join(ledger.table[find_column(ledger.table.columns, beside, "time")].unique()))
    for text in said:
        found = [
            unit for unit, word in _UNITS.items() if re.search(f"(?<![a-z])({word})(?![a-z])", text.lower())
        ]
        if len(found) == 1:
            return found[0]
    return ""


def _require_missing_alike(time: pd.Series, event: pd.Series, competing: pd.Series, advice: str) -> None:
    """Dropping the living, or the dead, would bias everything that follows."""
    lost = time.isna() & event.notna()
    groups = {
        "censored samples": event + competing == 0,
        "samples with an event": event == 1,
        "samples with a competing event": competing == 1,
        "samples with either kind of event": event + competing == 1,
        "samples without the event": event == 0,
    }
    for kind, group in groups.items():
        size, count, total = int(group.sum()), int(lost[group].sum()), int(lost.sum())
        if count < max(2, 0.9 * total, 0.1 * size):
            continue
        share = size / event.count()
        chance = math.comb(total, count) * share**count if total < 200 else float(share > 0.85)
        if count == size or chance < 0.001:
            raise InputError(
                f"{time.name!r} is missing for {count:,} of the {size:,} {kind}, and for {total - count:,} of the "
                f"others; leaving them out would bias every result. {advice}"
            )


def _require_censored_samples(time: pd.Series, event: pd.Series) -> None:
    """Two more ways in which a table loses those who are still alive."""
    blank, censored = (event.isna() & time.notna()).sum(), time[event == 0].dropna()
    if censored.empty and blank >= max(3, 0.1 * len(event)):
        raise InputError(
            f"{event.name!r} is missing for {blank:,} samples that have a time, and no sample is censored. "
            'If a blank means censored, list "" under censored'
        )
    if len(censored) >= 3 and (censored == 0).mean() > 0.9:
        raise InputError(
            f"{time.name!r} is 0 for nearly all censored samples. If their time is in another column, list both "
            "under time, and leave those cells blank"
        )
