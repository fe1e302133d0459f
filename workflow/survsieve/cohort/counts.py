"""Sequencing counts as edgeR's TMM log-CPM, with the reference frozen so that a new sample needs no others."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from survsieve.data import Bools, Floats
from survsieve.errors import InputError

# STAR's, HTSeq's and featureCounts' tallies of reads that belong to no gene.
SUMMARY_ROW = re.compile(
    r"N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+"
    r"|X?_{0,2}(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)",
    re.IGNORECASE,
)
PRIOR_COUNT = 2
MIN_COUNT, MIN_TOTAL, MIN_SHARE = 10, 15, 0.2  # filterByExpr's min.count, min.total.count and min.prop
_LARGE_GROUP = 10
_RATIO_TRIM, _ABUNDANCE_TRIM = 0.3, 0.05


def expressed(counts: Floats, genes: Bools) -> Bools:
    """Those of `genes`, the rows, that edgeR's filterByExpr keeps."""
    libraries = np.array([np.nansum(sample[genes]) for sample in counts.T])
    used = np.flatnonzero(libraries)
    if not len(used):
        raise InputError("every count is 0")
    cutoff = MIN_COUNT / np.median(libraries[used]) * 1e6
    reached, total = np.zeros(len(counts)), np.zeros(len(counts))
    for column in used:
        sample = np.nan_to_num(counts[:, column])
        reached += sample * 1e6 / libraries[column] >= cutoff
        total += sample
    needed = min(len(used), _LARGE_GROUP + (len(used) - _LARGE_GROUP) * MIN_SHARE)
    return genes & (reached >= needed - 1e-14) & (total >= MIN_TOTAL - 1e-14)


def _inside(values: Floats, trim: float) -> Bools:
    """Is a value's rank, averaged over ties, within the middle that trimming leaves?"""
    n, cut = len(values), math.floor(len(values) * trim)
    low, high = np.partition(values, [cut, n - 1 - cut])[[cut, n - 1 - cut]]
    inside = (values > low) & (values < high)
    for edge in (low, high):
        tied = values == edge
        rank = np.count_nonzero(values < edge) + (np.count_nonzero(tied) + 1) / 2
        inside |= tied & (cut + 1 <= rank <= n - cut)
    return inside


def tmm_factor(sample: Floats, reference: Floats) -> float:
    """The trimmed mean of log ratios (Robinson and Oshlack 2010), weighted by their precision."""
    library, reference_library = np.nansum(sample), reference.sum()
    both = (sample > 0) & (reference > 0)
    sample, reference = sample[both], reference[both]
    shares, reference_shares = sample / library, reference / reference_library
    ratio = np.log2(shares / reference_shares)
    if not len(ratio) or np.abs(ratio).max() < 1e-6:
        return 1.0
    abundance = (np.log2(shares) + np.log2(reference_shares)) / 2
    variance = (library - sample) / library / sample + (
        reference_library - reference
    ) / reference_library / reference
    kept = _inside(ratio, _RATIO_TRIM) & _inside(abundance, _ABUNDANCE_TRIM)
    return 2 ** ((ratio[kept] / variance[kept]).sum() / (1 / variance[kept]).sum()) if kept.any() else 1.0


@dataclass(frozen=True)
class Normalization:
    reference: Floats  # one sample's counts
    mean_factor: float  # the geometric mean of the training samples' factors
    mean_library: float  # of their effective library sizes

    @classmethod
    def fit(cls, counts: Floats) -> tuple[Self, Floats]:
        """With each sample's effective library size, which is NaN if it has no reads. Genes are in rows."""
        libraries = np.array([np.nansum(sample.copy()) for sample in counts.T])
        used = np.flatnonzero(libraries)
        upper = np.array([np.quantile(np.nan_to_num(counts[:, j]), 0.75) for j in used]) / libraries[used]
        if np.median(upper) < 1e-20:
            chosen = np.argmax([np.nansum(np.sqrt(counts[:, j])) for j in used])
        else:
            chosen = np.abs(upper - upper.mean()).argmin()
        reference = np.nan_to_num(counts[:, used[chosen]])
        factors = np.full(len(libraries), np.nan)
        factors[used] = [tmm_factor(counts[:, j].copy(), reference) for j in used]
        mean_factor = float(np.exp(np.nanmean(np.log(factors))))
        sizes = libraries * factors / mean_factor
        return cls(reference, mean_factor, float(np.nanmean(sizes))), sizes

    def library_size(self, sample: Floats) -> float:
        """Of one sample. Genes that it lacks are NaN; its ratios to the reference need only the others."""
        library = np.nansum(sample)
        return float(library * tmm_factor(sample, self.reference) / self.mean_factor) if library else np.nan

    def to_log_cpm(self, counts: Floats, sizes: Floats) -> None:
        """In place."""
        prior = PRIOR_COUNT * sizes / self.mean_library
        counts += prior
        counts *= 1e6 / (sizes + 2 * prior)
        np.log2(counts, out=counts)
