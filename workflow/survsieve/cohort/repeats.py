"""Samples of one patient that nothing declares, found by their profiles.

The distance of two samples is 1 - r over standardized features. A sample's closeness is its distance to its nearest
neighbour over that to its fourth nearest, which a repeat makes small however the cohort is structured.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import pdtrc

from survsieve.cohort.genes import gather, match_cohorts
from survsieve.cohort.patients.barcodes import barcode
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.errors import InputError

MOST_FEATURES = 2000
LEAST_FEATURES = 10
LEAST_SAMPLES = 8
NEAR_IDENTICAL = 0.35  # closeness
LIKE = 0.75
STANDS_OUT = 0.9
_REFERENCE_NEIGHBOUR = 4
_PAIRS = 40_000_000  # a larger cohort is searched from a sample of its rows
_VALUES_PER_BLOCK = 4_000_000
_TIME_UNITS = (1, 7, 12, 30.4375, 365.25)


class Neighbours(NamedTuple):
    nearest: Ints
    closeness: Floats


def _spread(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(np.int64)


def _most_variable(X: Floats, among: Ints) -> Ints:
    """Positions in `among`."""
    rows = _spread(len(X), 200)
    parts = np.array_split(among, len(among) // 10_000 + 1)
    variance = np.concatenate([X[np.ix_(rows, part)].var(axis=0) for part in parts])
    most = min(MOST_FEATURES, max(500, 25_000_000 // len(X)))
    return np.sort(np.argsort(-variance, kind="stable")[:most])


def _profiles(values: Floats) -> Floats:
    """Rows whose products are correlations. Clipping keeps one shared outlier from making a pair."""
    profiles = (values - values.mean(axis=0)).astype(np.float32)
    profiles /= np.maximum(profiles.std(axis=0), 1e-30)
    np.clip(profiles, -3, 3, out=profiles)
    profiles -= profiles.mean(axis=1, keepdims=True)
    profiles /= np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1e-30)
    return profiles


def _neighbours(seekers: Floats, among: Floats, themselves: Ints | None = None) -> Neighbours:
    nearest, closeness = np.empty(len(seekers), np.int64), np.empty(len(seekers))
    step, reference = max(1, _VALUES_PER_BLOCK // len(among)), _REFERENCE_NEIGHBOUR - 1
    for start in range(0, len(seekers), step):
        part = slice(start, start + step)
        distance = np.maximum(1 - seekers[part] @ among.T, 1e-5)  # equal profiles stay equal despite rounding
        if themselves is not None:
            distance[np.arange(len(distance)), themselves[part]] = np.inf
        nearest[part] = distance.argmin(axis=1)
        closeness[part] = distance.min(axis=1) / np.partition(distance, reference, axis=1)[:, reference]
    return Neighbours(nearest, closeness)


def repeated_samples(X: Floats, outcome: Ints) -> Ints:
    """Pairs of rows, the closest first, if more neighbours share an `outcome` code than chance allows.

    Near-identical pairs count if nearly all of them share it. Looser pairs count where an outcome is rare.
    """
    n, p = X.shape
    chance = (np.bincount(outcome)[outcome] - 1) / (n - 1)
    tied = np.flatnonzero(chance)
    if p < LEAST_FEATURES or n < LEAST_SAMPLES or not len(tied):
        return np.empty((0, 2), np.int64)
    profiles = _profiles(X[:, _most_variable(X, np.arange(p))])
    rows = tied[_spread(len(tied), max(500, _PAIRS // n))]
    nearest, closeness = _neighbours(profiles[rows], profiles, rows)
    agree, chance = outcome[rows] == outcome[nearest], chance[rows]

    def pairs(which: Bools) -> Ints:
        order = np.flatnonzero(which)[np.argsort(closeness[which], kind="stable")]
        both = np.sort(np.column_stack([rows[order], nearest[order]]), axis=1)
        return both[np.sort(np.unique(both, axis=0, return_index=True)[1])]

    loose = (closeness < STANDS_OUT) & (chance <= 0.1)
    found, expected = pairs(loose & agree), chance[loose].sum()
    if len(found) > 4 * expected and pdtrc(len(found) - 1, expected) < 1e-4:
        return found
    close = closeness < NEAR_IDENTICAL
    found = pairs(close & agree)
    # With few features, or with an outcome that many share, one close pair can be chance.
    improbable = np.prod(np.sqrt(chance[close & agree])) < (0.05 if p >= 30 else 1e-4)
    return found if improbable and len(found) >= 0.9 * len(pairs(close)) else found[:0]


def require_no_repeats(data: Dataset, samples: Sequence[str]) -> None:
    outcome = np.unique(np.column_stack([data.y, data.event]), axis=0, return_inverse=True)[1].ravel()
    if len(pairs := repeated_samples(data.X, outcome)):
        shown = "; ".join(f"{samples[first]!r} and {samples[second]!r}" for first, second in pairs[:4])
        raise InputError(
            f"some samples seem to come from one patient: {len(pairs):,} pairs have like profiles and the same "
            f"outcome, such as {shown}. A patient who counts twice makes noise look like signal. Under patient, name "
            "the clinical column that says whose sample each is; if all are different people, name the id column"
        )


def shared_profiles(own: Floats, other: Floats) -> tuple[Neighbours, Bools]:
    """For two matrices of the same features: each row of `other`'s neighbour in `own`, and whether it is that sample.

    It is, if it is closer than samples of `own`, who are different patients, come to each other.
    """
    known, sought = _profiles(own), _profiles(other)
    rows = _spread(len(own), max(500, _PAIRS // len(own)))
    usual = float(np.quantile(_neighbours(known[rows], known, rows).closeness, 0.005))
    found = _neighbours(sought, known)
    same = found.closeness < min(LIKE, 0.8 * usual)
    if same.mean() < 0.05:  # a few unrelated samples come this close, such as two of a rare subtype
        same &= found.closeness < 0.2
    # Equal values need no standardizing, which a few samples do poorly. Equal mutations can be chance.
    copies = [
        np.allclose(own[row], values, rtol=0, atol=0.006) and len(np.unique(values.round(1))) > 5
        for row, values in zip(found.nearest, other, strict=True)
    ]
    return found, same | np.array(copies)


def shared_ids(own: Sequence[str], other: Sequence[str]) -> Bools:
    """Over `other`: ids that mean one person everywhere, which are barcodes and public accessions."""

    def person(name: str) -> str | None:
        if code := barcode(name):
            return code.patient
        found = re.match(r"GSM\d{4,}|[SED]R[RSX]\d{5,}|MB[-._]\d{4}$", name.upper())
        return found[0] if found else None

    known = set(map(person, own)) - {None}
    return np.array([person(name) in known for name in other], bool)


def shared_patients(own: PreparedCohort, other: PreparedCohort) -> Bools:
    """Over the samples of `other`: those whose patient is also in `own`, by id, profile and outcome."""
    shared = shared_ids(own.samples.tolist(), other.samples.tolist())
    place = {name: row for row, name in enumerate(own.samples.tolist())}
    namesakes = np.array([place.get(name, -1) for name in other.samples.tolist()])
    shared |= _beyond_chance(own.data, other.data, namesakes, namesakes >= 0)
    sources = match_cohorts(own, other)
    columns = np.flatnonzero([bool(found) for found in sources])
    if len(columns) < LEAST_FEATURES or own.data.n < LEAST_SAMPLES:
        return shared
    columns = columns[_most_variable(own.data.X, columns)]
    values = gather(other.data.X, [sources[column] for column in columns])[0]
    found, same = shared_profiles(own.data.X[:, columns], values)
    for closeness, level in ((STANDS_OUT, 1e-4), (LIKE, 0.01)):
        same |= _beyond_chance(own.data, other.data, found.nearest, found.closeness < closeness, level)
    return shared | same


def _beyond_chance(
    own: Dataset, other: Dataset, partners: Ints, candidates: Bools, level: float = 1e-4
) -> Bools:
    """The `candidates` of `other` with their partner's outcome, in any unit of time, if those are too many."""
    best = np.zeros(other.n, bool)
    for factor in {unit**power for unit in _TIME_UNITS for power in (1, -1)}:
        y, slack = other.y * factor, 0 if factor == 1 else 0.005 * np.abs(other.y * factor)
        agree = candidates & (np.abs(own.y[partners] - y) <= slack) & (own.event[partners] == other.event)
        ordered = np.sort(own.y)
        alike = np.searchsorted(ordered, y + slack, "right") - np.searchsorted(ordered, y - slack, "left")
        expected = alike[candidates].sum() / own.n
        if agree.sum() > max(best.sum(), 1.5 * expected) and pdtrc(agree.sum() - 1, expected) < level:
            best = agree
    return best
