"""The robust fits of fRMA's model, y = expression + probe effect + batch noise + array noise.

Each takes many probe sets of one size at once. A set stops by its own residuals, so none affects another.
"""

import numpy as np

HUBER, MAD_TO_SD = 1.345, 1 / 0.6745
TOLERANCE, NO_SCALE = 1e-4, 1e-10
MAX_PASSES, MAX_BATCH_PASSES = 20, 100


def huber_weights(residual: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A fit without scale is exact for most values, and is left unweighted."""
    limit = np.where(scale < NO_SCALE, 1e100, HUBER * scale)
    return limit / np.maximum(np.abs(residual), limit)


def precision(within: np.ndarray, between: np.ndarray) -> np.ndarray:
    """A probe without any variance gets weight 1, as in frma."""
    total = within + between
    return 1 / np.where(total > 0, total, 1)


def fit_single(
    y: np.ndarray, effect: np.ndarray, weight: np.ndarray, scale: np.ndarray, bioconductor: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """One array's expression and standard error. `y`, `effect` and `weight` are sets x probes."""
    y, effect, weight = (np.array(values.T, order="C") for values in (y, effect, weight))
    if bioconductor:
        effect[0] -= effect.sum(axis=0)
    z = y - effect
    averaged = y if bioconductor else z
    theta = _dot(weight, z) / weight.sum(axis=0)
    expression, variance = np.empty_like(theta), np.empty_like(theta)
    sets, residual = np.arange(len(theta)), z - theta
    for _ in range(MAX_PASSES):
        robust = weight * huber_weights(residual, scale)
        total = robust.sum(axis=0)
        previous, theta = theta, _dot(robust, averaged) / total
        moving = _moving(len(z) * (theta - previous) ** 2, _dot(residual, residual))
        residual = z - theta
        expression[sets], variance[sets] = theta, _dot(robust * residual, residual) / total
        if not moving.any():
            break
        if not moving.all():
            sets, theta, scale, weight, z, residual = (
                values.compress(moving, axis=-1) for values in (sets, theta, scale, weight, z, residual)
            )
            averaged = averaged.compress(moving, axis=-1) if bioconductor else z
    return expression, np.sqrt(variance / (len(y) - 1 or np.nan))


def fit_batch(z: np.ndarray, within: np.ndarray, between: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Expression and standard error, sets x arrays, of a batch in which each probe shares one random effect.

    `z` is sets x probes x arrays, less the probe effects; the variances are sets x probes. A probe's whitening
    matrix is a * Id + b * ones, so the normal matrix is diagonal plus rank two, and is never formed.
    """
    arrays = z.shape[2]
    own = np.where(within > 0, within, 1 / precision(within, between))
    shared = np.where(within > 0, between, 0)
    a = 1 / np.sqrt(own[..., None])
    b = (1 / np.sqrt(own + arrays * shared)[..., None] - a) / arrays
    weight = np.ones_like(z)
    theta, variance = _whitened_fit(z, a, b, weight)
    residual = _whiten(z - theta[:, None], a, b)
    sets = np.arange(len(z))
    for _ in range(MAX_BATCH_PASSES):
        weight = huber_weights(residual, _scale(residual))
        theta[sets], variance[sets] = _whitened_fit(z, a, b, weight)
        previous, residual = residual, _whiten(z - theta[sets, None], a, b)
        moving = _moving(_squares(residual - previous), _squares(previous))
        sets, z, a, b, residual = (values[moving] for values in (sets, z, a, b, residual))
        if not len(sets):
            break
    return theta, np.sqrt(variance)


def fit_probe_effects(y: np.ndarray, array_weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Effects that sum to zero, sets x probes, and the residuals of `y`, which is sets x probes x arrays."""
    effect, residual = _two_way_fit(y, np.broadcast_to(array_weight, y.shape))
    sets = np.arange(len(y))
    for _ in range(MAX_PASSES):
        scale = _scale(residual[sets])
        inexact = scale.ravel() >= NO_SCALE
        sets, scale = sets[inexact], scale[inexact]
        previous = residual[sets]
        effect[sets], residual[sets] = _two_way_fit(y[sets], array_weight * huber_weights(previous, scale))
        sets = sets[_moving(_squares(residual[sets] - previous), _squares(previous))]
        if not len(sets):
            break
    return effect, residual


def _two_way_fit(y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weighted least squares, with the arrays' values eliminated. Adding ones holds the effects' sum at zero."""
    share = weight / weight.sum(axis=1, keepdims=True)
    centred = y - (share * y).sum(axis=1, keepdims=True)
    normal = weight.sum(axis=2)[..., None] * np.eye(y.shape[1]) - share @ weight.mT + 1
    effect = np.linalg.solve(normal, (weight * centred).sum(axis=2, keepdims=True))
    return effect[..., 0], centred - effect + effect.mT @ share


def _whiten(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a * values + b * values.sum(axis=2, keepdims=True)


def _whitened_fit(
    z: np.ndarray, a: np.ndarray, b: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Solve (D + v 1' + 1 v') theta = rhs by Woodbury's identity; also the diagonal of that matrix's inverse."""
    rhs = _whiten(weight * _whiten(z, a, b), a, b).sum(axis=1)
    diagonal = (a * a * weight).sum(axis=1)
    v = (a * b * weight).sum(axis=1) + (b * b * weight).sum(axis=(1, 2))[:, None] / 2
    update = np.stack([v, np.ones_like(v)], axis=2)
    scaled = update / diagonal[..., None]
    correction = scaled @ np.linalg.inv(np.array([[0, 1], [1, 0]]) + update.mT @ scaled)
    theta = rhs / diagonal - (correction @ (scaled.mT @ rhs[..., None]))[..., 0]
    return theta, 1 / diagonal - (correction * scaled).sum(axis=2)


def _scale(residual: np.ndarray) -> np.ndarray:
    return MAD_TO_SD * np.median(np.abs(residual), axis=(1, 2), keepdims=True)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("js,js->s", first, second)


def _squares(values: np.ndarray) -> np.ndarray:
    return np.einsum("sji,sji->s", values, values)


def _moving(squared_change: np.ndarray, squared_size: np.ndarray) -> np.ndarray:
    return squared_change >= TOLERANCE**2 * np.maximum(squared_size, 1e-20)
