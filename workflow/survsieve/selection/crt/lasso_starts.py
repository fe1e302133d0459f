"""Supports along a rough lasso path, from which the search for a working model also starts.

A start need not be exact, so each lambda gets one proximal Newton step with a constant curvature. The exact solver
would be a third of all that a first `select` compiles.
"""

import math

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import kernel
from survsieve.models.likelihoods.likelihood import GAUSSIAN, losses
from survsieve.selection.crt.model_search import Space

SIZES = (8, 16, 24)  # the supports are the last that are no larger
ENTERING = 4  # lambda falls until this many more features would enter,
LEAST_FALL = 0.93  # and at least by this factor,
PATH_END = 0.02  # until it is this share of the first
CANDIDATES = 16  # features outside the support that may enter at a step
SWEEPS = 12


def lasso_supports(space: Space, offset: Floats, drivers: Floats) -> list[Ints]:
    """`offset` is the linear predictor of the model without features, which holds the factors `drivers`."""
    genes, n = space.genes, len(space.order)
    sizes = np.minimum(SIZES, len(space.costs) - 1)
    support, beta, predictor = np.empty(0, np.int64), np.empty(0), offset
    supports: dict[int, Ints] = {}
    strength, floor, padded_residual = math.inf, 0.0, np.zeros(genes.shape[1], np.float32)
    while len(support) < sizes[-1] and strength > floor:
        loss, residual = (values[0] for values in losses(space.likelihood, predictor[None]))
        if not loss < math.inf:
            break
        padded_residual[:n] = residual
        pull = np.abs(genes @ padded_residual)
        pull[support] = 0.0
        candidates = np.argpartition(-pull, min(CANDIDATES, len(pull) - 1))[:CANDIDATES]
        candidates = candidates[np.argsort(-pull[candidates])][: np.count_nonzero(pull)]
        if not len(candidates):
            break
        if not floor:
            floor = PATH_END * float(pull[candidates[0]])
            curvature = 1.0 if space.likelihood.family == GAUSSIAN else residual @ residual / n
        strength = min(float(pull[candidates[: ENTERING + 1][-1]]), LEAST_FALL * strength)
        features, beta = np.append(support, candidates), np.append(beta, np.zeros(len(candidates)))
        rows = genes[features].astype(float)
        if len(drivers):
            rows -= rows @ drivers.T @ drivers
        _descend(curvature * (rows @ rows.T), rows[:, :n] @ residual, strength, beta)
        predictor, support, beta = offset + beta @ rows, features[beta != 0], beta[beta != 0]
        supports |= {size: support for size in sizes.tolist() if 0 < len(support) <= size}
    return list({id(support): support for support in supports.values()}.values())


@kernel
def _descend(hessian: Floats, score: Floats, strength: float, beta: Floats) -> None:
    """Coordinate descent on a penalized quadratic, in place; `score` is minus its gradient at `beta`."""
    for _ in range(SWEEPS):
        for j in range(len(beta)):
            pull = score[j] + hessian[j, j] * beta[j]
            new = (pull - math.copysign(strength, pull)) / hessian[j, j] if abs(pull) > strength else 0.0
            change, beta[j] = new - beta[j], new
            if change:
                for k in range(len(beta)):
                    score[k] -= change * hessian[j, k]
