"""Code the outcome and the covariates, and say for every sample why it is in or out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort import clinical as columns
from survsieve.cohort.patients import one_each
from survsieve.cohort.patients.amounts import amounts, covariate, labels, unused
from survsieve.cohort.patients.barcodes import NORMAL
from survsieve.cohort.patients.follow_up import follow_up
from survsieve.cohort.patients.join import Clinical
from survsieve.cohort.patients.ledger import Ledger
from survsieve.config.preparation import Dates, SampleKeys
from survsieve.data import survival_array
from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.io.files import listed


@dataclass(frozen=True)
class Samples:
    account: pd.DataFrame  # every sample of either table
    clinical: pd.DataFrame  # the included ones, typed; the model's columns go by their names in the config
    y: Any
    options: dict[str, Any]  # entry and competing, where there are any
    time_unit: str
    notes: list[str]


def choose_samples(clinical: Clinical, gaps: pd.Series, settings: SampleKeys) -> Samples:
    """`gaps` holds each measured sample's share of missing expression values."""
    ledger = Ledger(clinical, gaps.index, settings.missing)
    patients = one_each.patients_of(ledger, settings.patient)
    ranks = one_each.tissue_ranks(ledger, settings.adjust + settings.strata)
    _subset(ledger, settings)
    if settings.outcome_type.timed:
        one_each.leave_out_normal_tissue(ledger, ranks)
        outcome, unit = follow_up(ledger, settings)
    else:
        outcome, unit = _response(ledger, settings), ""
        ranks = _normal_tissue_as_a_class(ledger, ranks, outcome["outcome"])
    for key in ("adjust", "strata"):
        for name in getattr(settings, key):
            ledger.exclude_missing(ledger.cells(name, key))
    ledger.exclude(gaps.index[gaps > 0.5], "most expression values are missing")
    one_each.keep_one_each(ledger, patients, ranks, gaps, outcome)
    if len(ledger.included) < 2:
        raise InputError(f"fewer than 2 samples are left. Excluded: {ledger.summary()}")
    if not settings.patient:
        one_each.require_no_patient_column(ledger, outcome)
    kept = outcome.loc[ledger.included]
    if settings.outcome_type.timed:
        y = survival_array(kept["event"].to_numpy() == 1, kept["time"].to_numpy())
    else:
        y = kept["outcome"].to_numpy()
    kinds = {"entry": float, "competing": bool}
    options = {name: kept[name].to_numpy(kind) for name, kind in kinds.items() if name in kept}
    account = outcome.reindex(ledger.reasons.index)
    account = account.astype({name: "Int64" for name in ("event", "competing") if name in account})
    account = account.assign(included=ledger.reasons == "", reason=ledger.reasons, patient=patients)
    notes = clinical.notes + _notes(ledger, kept, settings, unit)
    return Samples(account.reset_index(names="sample"), _typed(ledger, settings), y, options, unit, notes)


def _normal_tissue_as_a_class(ledger: Ledger, ranks: pd.Series, response: pd.Series) -> pd.Series:
    """Where the outcome is tumour against normal, a patient with both gives the normal sample, which is rarer."""
    normal, response = ranks.loc[ledger.included] == NORMAL, response.loc[ledger.included]
    if response[normal].nunique() == 1 and not response[~normal].isin(response[normal]).any():
        ledger.notes.append(
            "Normal tissue is a class of the outcome, so it was kept before a patient's tumour."
        )
        return ranks.replace(NORMAL, -1)
    one_each.leave_out_normal_tissue(ledger, ranks)
    return ranks


def _subset(ledger: Ledger, settings: SampleKeys) -> None:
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


def _response(ledger: Ledger, settings: SampleKeys) -> pd.DataFrame:
    outcome = settings.outcome
    assert outcome
    cells = ledger.cells(outcome.column, "outcome", outcome.case + outcome.control)
    binary = settings.outcome_type.has_classes
    values = (
        columns.coded(cells, outcome.case, outcome.control, "case, control") if binary else amounts(cells)
    )
    ledger.exclude_missing(values)
    if values.nunique() == 1:
        raise InputError(f"the outcome {cells.name!r} does not vary: {columns.counted(cells)}")
    return pd.DataFrame({"time": np.nan, "event": values if binary else np.nan, "outcome": values})


def _typed(ledger: Ledger, settings: SampleKeys) -> pd.DataFrame:
    table = ledger.table.loc[ledger.included]
    found = {
        key: {columns.find_column(table.columns, name, key): name for name in getattr(settings, key)}
        for key in ("categorical", "adjust", "strata", "outcome_columns")
    }
    in_config = found["outcome_columns"] | found["adjust"] | found["strata"]
    typed: dict[str, pd.Series] = {}
    for column, text in table.items():
        cells = columns.without_missing(text, settings.missing)
        if column in found["categorical"] | found["strata"]:
            cells = labels(cells)
        else:
            cells = covariate(cells) if column in found["adjust"] else unused(cells)
        name = in_config.get(column, column)
        typed[name if name not in typed else f"{name} ({len(typed) + 1})"] = cells
    if twice := set(settings.adjust + settings.strata + settings.outcome_columns) - set(typed):
        raise InputError(f"the column {listed(twice)} has two roles among the outcome, adjust and strata")
    return pd.DataFrame(typed)


def _notes(ledger: Ledger, kept: pd.DataFrame, settings: SampleKeys, unit: str) -> list[str]:
    excluded = f" Excluded: {ledger.summary()}." if ledger.summary() else ""
    notes = [f"{len(kept):,} of {len(ledger.reasons):,} samples were included.{excluded}", *ledger.notes]
    events = int(kept["event"].sum())
    if status := settings.status:
        time = ", or else ".join(settings.time_columns)
        if isinstance(settings.time, Dates):
            time = f"the time from {settings.time.start} to {', or else '.join(settings.time.end)}"
        notes.append(
            f"Follow-up time is {time}{f', in {unit}' if unit else ''}; an event is {status.column} = "
            f"{' or '.join(status.event)} ({events:,} events)."
        )
        if status.competing:
            notes.append(
                f"{' or '.join(status.competing)} is a competing event ({kept['competing'].sum():,.0f})."
            )
        if settings.entry:
            notes.append(f"Patients are at risk from {settings.entry} on.")
        if zeros := int((kept["time"] == 0).sum()):
            notes.append(f"Samples with follow-up time 0 were kept ({zeros:,}).")
    elif settings.outcome:
        cases = f"; a case is {' or '.join(settings.outcome.case)} ({events:,} cases)"
        notes.append(
            f"The outcome is {settings.outcome.column}{cases if settings.outcome_type.has_classes else ''}."
        )
    return notes
