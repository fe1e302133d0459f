"""A pool's patients: each counts once, and all follow-up is in one unit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from survsieve.cohort.features import unique_names
from survsieve.cohort.pool.member import Member
from survsieve.cohort.repeats import shared_ids, shared_patients
from survsieve.config.preparation import STUDY
from survsieve.data import Bools, Floats, Outcome
from survsieve.data.outcomes.survival import PER_YEAR, Survival
from survsieve.errors import InputError

LIKE_FOLLOW_UP = 4  # studies' typical times differ less than weeks and months do
LIKE_SPREAD = 8  # of a continuous outcome
_SOMEONE_ELSES = "^outside the subset|^not in the expression"


def counted_elsewhere(members: Sequence[Member]) -> list[pd.Series]:
    """For each member's patients, the reason to leave out one whom an earlier member has; otherwise empty."""
    reasons = [pd.Series("", range(member.cohort.data.n), object) for member in members]
    for place, member in enumerate(members):
        for earlier in reversed(members[:place]):
            reasons[place][_shared(earlier, member)] = f"the patient is counted in {earlier.name}"
    return reasons


def _included(member: Member) -> pd.DataFrame:
    return member.samples.set_index("sample", drop=False).loc[member.cohort.samples]


def _shared(earlier: Member, later: Member) -> Bools:
    own, other = _included(earlier), _included(later)
    shared = shared_patients(earlier.cohort, later.cohort)
    shared |= shared_ids(own["patient"].tolist(), other["patient"].tolist())
    first, second = earlier.cohort.data, later.cohort.data
    for column in ("sample", "patient"):
        partners = pd.Index(own[column]).get_indexer(other[column])
        known = partners >= 0
        agree = known & np.isclose(first.y[partners], second.y) & (first.event[partners] == second.event)
        # Two studies may both number their patients from 1; then few namesakes share an outcome.
        if earlier.clinical_origin == later.clinical_origin and column == "sample":
            shared |= known
        elif agree.sum() >= 0.9 * known.sum():
            shared |= agree
    return shared


def sample_names(members: Sequence[Member], kept: Sequence[Bools]) -> list[str]:
    """An id that different patients have is prefixed with its study."""
    pairs = [
        (member.name, sample)
        for member, rows in zip(members, kept, strict=True)
        for sample in member.cohort.samples[rows].tolist()
    ]
    clashes = pd.Index([sample for _, sample in pairs]).duplicated(keep=False)
    return unique_names(
        [":".join(pair) if clash else pair[1] for pair, clash in zip(pairs, clashes, strict=True)]
    )


def _unit(text: str) -> str:
    plural = text.strip().lower().removesuffix("s") + "s"
    return plural if plural in PER_YEAR else text.strip()


def time_factors(members: Sequence[Member], wanted: str | None) -> tuple[Floats, str, list[str]]:
    """What each member's times are multiplied by, the pool's unit, and notes."""
    factors, notes = np.ones(len(members)), list[str]()
    if not members[0].cohort.data.outcome.timed:
        return factors, "", notes
    units = [_unit(member.cohort.time_unit) for member in members]
    known = list(dict.fromkeys(filter(None, units)))
    unit = _unit(wanted) if wanted else next(iter(known), "")
    for place, (member, own) in enumerate(zip(members, units, strict=True)):
        if not own and (len(known) > 1 or (known and known != [unit])):
            raise InputError(
                f"the pool has times in {' and '.join(dict.fromkeys([unit, *known]))}, and those of {member.name} are "
                f"in an unknown unit. Set time_unit in {member.name}"
            )
        if own and own != unit:
            if not {own, unit} <= PER_YEAR.keys():
                raise InputError(
                    f"the times of {member.name} cannot be converted from {own} to {unit}. Set each member's "
                    f"time_unit to one of {', '.join(PER_YEAR)}"
                )
            factors[place] = PER_YEAR[unit] / PER_YEAR[own]
            notes.append(f"The times of {member.name} were converted from {own} to {unit}.")
    if unknown := [member.name for member, own in zip(members, units, strict=True) if not own]:
        _require_like_times(members, unknown)
        notes.append(
            f"No unit of time is given for {', '.join(unknown)}; all studies were taken to share one."
        )
    return factors, unit, notes


def _require_like_times(members: Sequence[Member], unknown: Sequence[str]) -> None:
    typical = pd.Series({member.name: member.cohort.data.y.mean() for member in members})
    if typical.max() > LIKE_FOLLOW_UP * typical.min():
        raise InputError(
            f"the mean follow-up is {typical.max():.4g} in {typical.idxmax()} and {typical.min():.4g} in "
            f"{typical.idxmin()}, as if in different units. Set time_unit in {', '.join(unknown)}"
        )


def with_times_scaled(outcome: Outcome, factor: float) -> Outcome:
    if not isinstance(outcome, Survival):
        return outcome
    return replace(
        outcome, y=outcome.y * factor, entry=None if outcome.entry is None else outcome.entry * factor
    )


def pooled_outcome(members: Sequence[Member], kept: Sequence[Bools], factors: Floats) -> Outcome:
    spreads = pd.Series({member.name: member.cohort.data.y.std() for member in members})
    if members[0].cohort.data.outcome.has_variance and spreads.max() > LIKE_SPREAD * spreads.min():
        raise InputError(
            f"the outcome's standard deviation is {spreads.max():.3g} in {spreads.idxmax()} and {spreads.min():.3g} in "
            f"{spreads.idxmin()}, as if in different units. Convert it to one unit"
        )
    parts = []
    for member, rows, factor in zip(members, kept, factors, strict=True):
        parts.append(with_times_scaled(member.cohort.data.outcome.take(rows), factor))
    return reduce(Outcome.followed_by, parts)


def sample_account(
    members: Sequence[Member], reasons: Sequence[pd.Series], factors: Floats, names: Sequence[str]
) -> pd.DataFrame:
    """Every member's samples. One that several members leave out of the same table is listed once."""
    parts = []
    for member, own, factor in zip(members, reasons, factors, strict=True):
        table = member.samples.set_index("sample", drop=False)
        table = pd.concat([table.loc[member.cohort.samples], table[~table["included"]]], ignore_index=True)
        table.loc[own.index, "reason"] = own
        table[table.columns.intersection(["time", "entry"])] *= factor
        parts.append(table.assign(**{STUDY: member.name, "origin": member.clinical_origin}))
    table = pd.concat(parts, ignore_index=True)
    precedence = ~table["included"] * (1 + table["reason"].str.contains(_SOMEONE_ELSES))
    repeated = table.loc[precedence.sort_values(kind="stable").index].duplicated(["origin", "sample"])
    table = table[table["included"] | ~repeated.sort_index()].drop(columns="origin")
    table = table.assign(included=table["reason"] == "")
    table.loc[table["included"], "sample"] = list(names)
    return table.astype({name: "Int64" for name in ("event", "competing") if name in table})
