"""Say what kind of values a matrix holds, and put them on the scale that methods see, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from survsieve.cohort import counts
from survsieve.data import Bools, Floats
from survsieve.errors import InputError
from survsieve.io.files import listed

LARGE = 50  # no log2 intensity or count comes near this
_ADVICE = "Correct the table, or set scale: linear to take log2, or scale: none to use the values as they are"
_CODES = (-99999, -9999, -999.99, -999.9, -999, -99.9, -99, -9, -1, 9, 99, 999, 9999, 99999)
_LEAST_GENES = 20  # a few columns of whole numbers are measurements, not a library
_GLIMPSE = 200_000  # values that are enough to tell the kind
USED_AS_THEY_ARE = {
    "log": "were taken to be on a log scale already",
    "none": "were used as they are",
    "binary": "are all 0 or 1, as for mutations, and were used as they are",
    "codes": "are small whole numbers, as for copy numbers or genotypes, and were used as they are",
    "proportions": "are proportions, as for methylation, and were used as they are",
    "z-scores": "are z-scores, and were used as they are",
}


@dataclass(frozen=True)
class Scaled:
    values: Floats  # the kept features
    reasons: list[str]  # per input feature: why it was dropped, if it was
    record: dict[str, Any]  # as JSON
    notes: list[str]


def to_analysis_scale(values: Floats, ids: Sequence[str], samples: Sequence[str], scale: str) -> Scaled:
    """`values` has features in rows, and is overwritten. `scale` is the config's, or intensities: never counts."""
    notes = blank_missing_codes(values)
    summary = np.array([bool(counts.SUMMARY_ROW.fullmatch(name)) for name in ids])
    values[summary] = np.nan
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if np.isnan(high):
        raise InputError("every expression value is missing")
    span = f"Values ran from {low:,.7g} to {high:,.7g}"
    if scale in ("auto", "intensities"):
        scale = _kind(values, samples, low, high, may_be_counts=scale == "auto")
    if scale == "counts":
        return _from_counts(values, ids, summary, [*notes, f"{span} and are read counts."])
    reasons = np.where(summary, "the aligner's summary, not a gene", "").tolist()
    record: dict[str, Any] = {"scale": scale}
    if scale == "linear":
        record["offset"] = offset = int(low <= 0)
        negative = np.count_nonzero(values < 0)
        take_logs(values, offset)
        floored = f", with negative values ({negative:,}) first set to 0" if negative else ""
        notes.append(f"{span}, a linear scale, and were transformed to log2(x{' + 1' * offset}){floored}.")
    else:
        notes.append(f"{span} and {USED_AS_THEY_ARE[scale]}.")
    return Scaled(values[~summary] if summary.any() else values, reasons, record, notes)


def take_logs(values: Floats, offset: int) -> None:
    """In place. Without an offset, a value that is not positive becomes missing."""
    if offset:
        np.add(np.maximum(values, 0, out=values), offset, out=values)
    else:
        values[values <= 0] = np.nan
    np.log2(values, out=values)


def blank_missing_codes(values: Floats) -> list[str]:
    """In place: infinities, and a code such as -999 or -1e30 that lies far outside all other values. Returns notes."""
    notes = []
    if count := np.count_nonzero(infinite := np.isinf(values)):
        values[infinite] = np.nan
        notes.append(f"Infinite values were treated as missing ({count:,}).")
    for extreme in (np.fmin, np.fmax):
        while (code := extreme.reduce(values, axis=None)) in _CODES or (code < -1 and code % 1 == 0):
            others = values != code
            low, high = (
                end.reduce(values, axis=None, where=others, initial=np.nan) for end in (np.fmin, np.fmax)
            )
            if code in (-9, -1, 9, 99) and values.size < 100:  # too few to tell it from a value
                apart = False
            elif code == -1:  # not a lost copy, nor log2(0 + 0.5)
                apart = low >= 0 and (high > LARGE or (high <= 1 and whole_share(values) < 0.5))
            elif code == 9:  # beside genotypes
                apart = low >= 0 and high in (1, 2) and whole_share(values) == 1
            elif code in _CODES:
                apart = low / code < 0.5 if code < 0 else high < max(0.05 * code, LARGE / 2)
            else:
                apart = low - code > 5 * (high - low) > 0 and values.size >= 100
            if not apart:
                break
            coded = np.logical_not(others, out=others)
            values[coded] = np.nan
            notes.append(f"The code {code:g} was treated as missing ({np.count_nonzero(coded):,}).")
    return notes


def _glimpse(values: Floats) -> Floats:
    """Evenly spaced features."""
    return values[:: max(1, values.size // _GLIMPSE)]


def whole_share(values: Floats) -> float:
    """Of the values above 0."""
    positive = (rows := _glimpse(values))[rows > 0]
    return float(np.mean(positive % 1 == 0)) if len(positive) else 0.0


def are_logged_counts(values: Floats) -> bool:
    """log2(count + 1), as Xena has them: the small values are then the logs of whole numbers."""
    if np.fmin.reduce(values, axis=None) < 0 or np.fmax.reduce(values, axis=None) > LARGE:
        return False
    rows = _glimpse(values)
    small = 2 ** rows[(rows > 0) & (rows < 7) & (rows % 1 != 0)]
    return len(np.unique(small)) >= 10 and bool(np.mean(np.abs(small / small.round() - 1) < 5e-4) > 0.99)


def undo_logged_counts(values: Floats) -> None:
    np.round(np.subtract(np.exp2(values, out=values), 1, out=values), out=values)


def _kind(values: Floats, samples: Sequence[str], low: float, high: float, may_be_counts: bool) -> str:
    whole = whole_share(values)
    if 0.02 < whole < 1 and low >= 0 and 100 <= high < 1000:
        _require_no_thousands(_glimpse(values))
    if _looks_linear(values, samples, high, all_whole=low >= 0 and whole == 1):
        # Estimated counts, as RSEM's, are whole for many genes; rounded intensities are never 0.
        are_counts = low >= 0 and whole > 0.25 and (may_be_counts or low == 0)
        return "counts" if are_counts and len(values) >= _LEAST_GENES else "linear"
    if whole == 1:
        return "binary" if (low, high) == (0, 1) else "codes"
    if low >= 0 and high <= 1:
        return "proportions"
    if are_logged_counts(values):
        return "counts"
    return "z-scores" if _are_z_scores(values) else "log"


def _require_no_thousands(values: Floats) -> None:
    """Counts written as 772 and 1.534: nothing reaches 1,000, and every fraction has three decimals and exceeds 1."""
    dotted = values[values % 1 > 0]
    has_three = (dotted.round(3) == dotted).all() and np.mean(dotted.round(2) != dotted) > 0.5
    if dotted.min() > 1 and has_three:
        raise InputError(
            f"the values include whole numbers and others such as {dotted[0]:.3f}: is that mark a decimal point, or "
            "does it separate thousands? Save the table without thousands separators, or set scale: linear"
        )


def _are_z_scores(values: Floats) -> bool:
    rows = _glimpse(values)
    rows = rows[np.count_nonzero(~np.isnan(rows), axis=1) > 2]
    if not len(rows):
        return False
    centre, spread = np.abs(np.nanmean(rows, axis=1)), np.abs(np.nanstd(rows, axis=1, ddof=1) - 1)
    return bool(np.median(centre) < 0.25 and np.median(spread) < 0.2)


def _looks_linear(values: Floats, samples: Sequence[str], high: float, all_whole: bool) -> bool:
    if high <= LARGE:
        return False
    if all_whole:  # counts, of which a shallow or empty library has only small ones
        return True
    present = values.size - np.count_nonzero(np.isnan(values))
    tops = np.fmax.reduce(values, axis=0)
    large, small = np.asarray(samples)[tops > LARGE], np.asarray(samples)[tops <= LARGE / 2]
    if np.count_nonzero(values > LARGE) < 0.01 * present:
        if _are_z_scores(values) or np.count_nonzero(values < 0) > 0.3 * present:
            return False  # z-scores against a reference group have a long tail
        if not len(small) and np.count_nonzero(values == 0) > 0.2 * present:
            return True  # FPKM over all of a genome's genes
        raise InputError(
            f"the scale is unclear: values reach {high:,.6g} in {listed(large, 4)}, "
            f"yet 99% are below {LARGE}. {_ADVICE}"
        )
    if len(small):
        raise InputError(
            f"the scale is unclear: {listed(small, 4)} look logged, but {listed(large, 4)} do not. {_ADVICE}"
        )
    if np.count_nonzero(values < 0) > 0.4 * present:
        raise InputError(f"the scale is unclear: values reach {high:,.6g}, yet many are negative. {_ADVICE}")
    return True


def _from_counts(values: Floats, ids: Sequence[str], summary: Bools, notes: list[str]) -> Scaled:
    if np.fmin.reduce(values, axis=None) < 0:
        raise InputError(f"scale: counts cannot be negative, but some values are. {_ADVICE}")
    if are_logged_counts(values):
        undo_logged_counts(values)
        notes.append("They were given as log2(count + 1), which was undone.")
    kept = counts.expressed(values, ~summary)
    if kept.sum() < 2:
        raise InputError(
            f"the values were taken as read counts, but hardly any gene has enough reads. {_ADVICE}"
        )
    reasons = np.where(summary, "the aligner's summary, not a gene", np.where(kept, "", "barely expressed"))
    values, whole = values[kept], whole_share(values)
    normalization, sizes = counts.Normalization.fit(values)
    normalization.to_log_cpm(values, sizes)
    notes.append(
        f"Genes with about {counts.MIN_COUNT} reads in enough samples ({kept.sum():,}) were kept, and normalized as "
        f"log2 counts per million with TMM library sizes and a prior count of {counts.PRIOR_COUNT}."
    )
    record = {"scale": "counts", "whole": whole > 0.5, "reference": normalization.reference.tolist()}
    record |= {"mean_factor": normalization.mean_factor, "mean_library": normalization.mean_library}
    return Scaled(values, reasons.tolist(), record, notes)
