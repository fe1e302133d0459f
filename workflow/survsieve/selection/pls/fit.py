"""Votes of partial least squares fits on random splits, by variable importance in projection (VIP)."""

import numpy as np
from scipy.special import stdtrit

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.adjustment import Adjustment
from survsieve.errors import InputError
from survsieve.selection.choice import directions
from survsieve.selection.pls.components import fit_components, leave_one_out_errors
from survsieve.selection.pls.settings import PlsFit
from survsieve.selection.pls.votes import Votes
from survsieve.selection.resampling import dealt

MAX_SAMPLES = 5000  # the leave-one-out fits take n^3 steps
LEAST_DROPPED = 0.1  # share of the features, in each round after the first
SIGNIFICANCE = 0.1  # at which a later round counts as predicting worse than the best


def fit(data: Dataset, settings: PlsFit, generator: np.random.Generator) -> Votes:
    """A binary outcome is fitted as the numbers 0 and 1."""
    if data.n > MAX_SAMPLES:
        raise InputError(f"pls takes at most {MAX_SAMPLES:,} samples; these data have {data.n:,}")
    data.outcome.require_information(4 if data.outcome.has_classes else 8, "pls")
    size = int(settings.train_share * data.n)
    if size < 3:
        raise InputError(f"pls needs 3 samples to fit; a train_share of {settings.train_share} gives {size}")
    training = np.diff(np.arange(data.n + 1) * size // data.n) > 0  # evenly spread, and so stratified
    splits = dealt(data, settings.splits, generator)[:, np.argsort(~training, kind="stable")]
    return vote(data, settings, splits, size)


def vote(data: Dataset, settings: PlsFit, splits: Ints, size: int) -> Votes:
    """Each row of `splits` orders the samples; its first `size` are fitted."""
    X, y = _adjusted(data, settings.scale)
    gram = X @ X.T
    votes, importance = np.zeros((2, data.p))
    for rows in splits:
        vip, errors = split_importance(X, gram, y, rows, size, settings.components)
        kept = _survivors(vip, settings)
        votes += _eliminate(X, y, rows, size, kept, errors, settings) if settings.eliminate else kept
        importance += vip
    frequency, importance = votes / len(splits), importance / len(splits)
    cutoff = frequency.mean() + frequency.std(ddof=1) / data.p if data.p > 1 else 0.0
    ranked = np.lexsort((-importance, -frequency))
    selected = ranked[(frequency[ranked] > cutoff + 1e-12) & (importance[ranked] > 0)]
    return Votes(selected, directions((y @ X)[selected]), frequency[selected], importance[selected], cutoff)


def _adjusted(data: Dataset, scale: bool) -> tuple[Floats, Floats]:
    """What the intercept, adjusters and strata leave of the features and the outcome."""
    X, adjustment = (
        data.X - data.X[0],
        Adjustment(data.adjust, data.strata),
    )  # a constant feature is exactly 0
    if scale:
        X /= np.maximum(X.std(axis=0), 1e-300)
    return adjustment.remove(X), adjustment.remove(data.y[:, None].copy())[:, 0]


def split_importance(
    X: Floats, gram: Floats, y: Floats, rows: Ints, size: int, most: int
) -> tuple[Floats, Floats]:
    """VIP with the best number of components, and the squared errors on the test rows."""
    gram, y = gram.take(rows, axis=0).take(rows, axis=1), y[rows]
    most = max(min(most, X.shape[1] - 1, size - 2), 1)
    components = int(leave_one_out_errors(gram[:size, :size].copy(), y[:size], most).argmin()) + 1
    duals, explained, errors = fit_components(gram, y, size, components)
    spread = np.zeros((components, len(X)))
    spread[:, rows[:size]] = duals
    squares = np.square(spread @ X)
    shares = explained / (explained.sum() or 1.0) / np.maximum(squares.sum(axis=1), 1e-300)
    return np.sqrt(X.shape[1] * (shares @ squares)), errors**2


def _survivors(vip: Floats, settings: PlsFit, least: int = 0) -> Bools:
    """As in plsVarSel, when few fall below the threshold, as many go as there may be components."""
    low = np.count_nonzero(vip < settings.vip_threshold)
    if low > max(settings.components + 1, least):
        return vip >= settings.vip_threshold
    kept = np.ones(len(vip), bool)
    kept[np.argsort(vip, kind="stable")[: min(max(settings.components, least), len(vip) - 1)]] = False
    return kept


def _eliminate(
    X: Floats, y: Floats, rows: Ints, size: int, kept: Bools, errors: Floats, settings: PlsFit
) -> Bools:
    """Go on dropping; keep the survivors of the last round that predicts no worse than the best."""
    lists, losses = [kept], [errors]
    while kept.sum() > settings.components + 1:
        columns = X[:, kept]
        vip, errors = split_importance(columns, columns @ columns.T, y, rows, size, settings.components)
        kept = kept.copy()
        kept[kept.nonzero()] = _survivors(vip, settings, int(LEAST_DROPPED * len(vip)))
        lists.append(kept)
        losses.append(errors)
    rise = np.array(losses) - losses[np.sum(losses, axis=1).argmin()]
    freedom = max(len(errors) - 1, 1)
    margin = stdtrit(freedom, 1 - SIGNIFICANCE) * rise.std(axis=1) / np.sqrt(freedom)
    return lists[np.flatnonzero(rise.mean(axis=1) <= margin)[-1]]
