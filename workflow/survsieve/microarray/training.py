"""Training frozen vectors from arrays in batches."""

from collections.abc import Sequence

import numpy as np

from survsieve.errors import InputError
from survsieve.microarray.estimators import fit_probe_effects, fit_single, precision
from survsieve.microarray.probes import Stack, log_scale
from survsieve.microarray.vectors import FrozenVectors


def batch_members(batches: Sequence[str]) -> list[np.ndarray]:
    """The positions of each batch's arrays, if the batches can tell the two variances apart."""
    members = [np.flatnonzero(np.array(batches) == batch) for batch in sorted(set(batches))]
    if not 2 <= len(members) < len(batches):
        raise InputError(
            "training needs two or more batches, at least one with two or more arrays, "
            f"but the {len(batches)} arrays are in {len(members)}"
        )
    return members


def train(stack: Stack, members: list[np.ndarray]) -> FrozenVectors:
    """With batches of one size, this is frmaTools' estimate. Otherwise each batch still has an equal say."""
    target, array_weight = stack.target, np.empty(len(stack))
    for arrays in members:
        array_weight[arrays] = 1 / len(arrays)
    effect, within, between = np.empty((3, len(target)))
    set_sd, median_se = np.empty((2, len(stack.layout.sizes)))
    for sets, probes, y in stack.blocks(log_scale(target)):
        effects, residual = fit_probe_effects(y.transpose(1, 2, 0).copy(), array_weight)
        variances = _variances(residual, members)
        effect[probes], within[probes], between[probes] = (values.ravel() for values in (effects, *variances))
        set_sd[sets] = np.median([_mad(residual[..., arrays]) for arrays in members], axis=0)
        frozen = (effects, precision(*variances), set_sd[sets])
        phi, weight, scale = (np.concatenate([values] * len(y)) for values in frozen)
        _, errors = fit_single(y.reshape(phi.shape), phi, weight, scale)
        median_se[sets] = np.median(errors.reshape(len(y), -1), axis=0)
    return FrozenVectors(target, effect, within, between, set_sd, median_se, bioconductor_se=False)


def _variances(residual: np.ndarray, members: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each probe's pooled variance within batches, and the variance of its batch means."""
    squares = sum(len(arrays) * residual[..., arrays].var(axis=2) for arrays in members)
    means = [residual[..., arrays].mean(axis=2) for arrays in members]
    return squares / (residual.shape[2] - len(members)), np.var(means, axis=0, ddof=1)


def _mad(residual: np.ndarray) -> np.ndarray:
    centred = residual - np.median(residual, axis=(1, 2), keepdims=True)
    return 1.4826 * np.median(np.abs(centred), axis=(1, 2))
