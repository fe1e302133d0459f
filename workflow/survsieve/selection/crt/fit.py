"""A conditional randomization test with a q-value per feature and per group of near copies (docs/crt.md)."""

import math

import numpy as np

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.selection.crt.conditional_test import RIVALS, SPENT, Tests, null_picks, run_tests
from survsieve.selection.crt.covariate_law import correlations, largest
from survsieve.selection.crt.distil import SHORTLIST
from survsieve.selection.crt.rule import QValues
from survsieve.selection.crt.settings import CrtFit
from survsieve.selection.crt.working_model import WorkingModel
from survsieve.selection.q_values import step_up

SCREENED = 64  # features tested beside the model's own and their neighbours, when few stand out
MAX_SCREENED = 1000
MARGIN = 1.1  # on the expected false picks, for what estimating the features' law leaves out
LARGEST_P = 0.05  # no feature is picked on its neighbours' evidence alone


def fit(data: Dataset, settings: CrtFit, generator: np.random.Generator) -> QValues:
    """The randomization is done by formula; `generator` only breaks tied times."""
    data.outcome.require_information(5, "crt")
    model = WorkingModel(data, generator)
    features, screens = _screen(model)
    plain, partial = correlations(model.covariates, features)
    copies = plain >= settings.group_correlation
    alone, groups = _pool(features, copies)
    leads = np.array(list(groups), np.int64)
    # Each group is tested by its lead, given only the features outside it; these rows follow the single ones.
    rows = np.concatenate([np.arange(len(features)), leads])
    tests = run_tests(
        model.covariates,
        features[rows],
        np.concatenate([largest(partial, SHORTLIST), largest(partial[leads] * ~copies[leads], SHORTLIST)]),
        [model.without(barred) for barred in (*features[:, None], *groups.values())],
    )
    singles, q_values = pooled, pooled_q_values = _q_values(tests, np.arange(len(features)), screens[rows])
    if groups:
        members = np.concatenate([alone, np.arange(len(features), len(rows))])
        pooled, pooled_q_values = _q_values(tests, members, screens[rows])
        # Two looks at pure noise would double the chance of a list, so single features wait for the pooled look.
        q_values = np.maximum(q_values, pooled_q_values.min(initial=1.0))
    is_group = pooled >= len(features)
    listed = [groups[row] for row in rows[pooled[is_group]].tolist()]
    return QValues(
        features=features[singles].astype(np.int32),
        q_value=q_values,
        z=tests.z[singles].astype(np.float32),
        group_members=np.concatenate([np.empty(0, int), *listed]).astype(np.int32),
        group_sizes=np.array([len(group) for group in listed], np.int32),
        group_q_value=pooled_q_values[is_group],
        group_z=tests.z[pooled[is_group]].astype(np.float32),
        factors=len(model.covariates.factors),
    )


def _screen(model: WorkingModel) -> tuple[Ints, Floats]:
    """The model's features, their close neighbours, then the features with the largest |z| given the model.

    With each, the |z| that it had to exceed; 0 if it is tested regardless.
    """
    covariates, best = model.covariates, model.best
    products = covariates.genes @ np.vstack([best.residual, best.basis[: best.size]]).T.astype(np.float32)
    left = 1 - np.square(products[:, 1:]).sum(axis=1)
    strength = np.abs(products[:, 0]) * np.sqrt(covariates.n / np.where(left > SPENT, left, np.inf))
    close = math.sqrt(-math.expm1(-covariates.entry_cost / covariates.n))
    certain, partial = model.features.tolist(), correlations(covariates, model.features)[1]
    for row, nearest in zip(partial, largest(partial, RIVALS).tolist(), strict=True):
        certain += [j for j in nearest if j >= 0 and row[j] > close]
    certain = list(dict.fromkeys(certain))
    strength[certain] = 0.0
    count = min(SCREENED + 4 * int((strength**2 > 2 * math.log(len(strength))).sum()), MAX_SCREENED)
    *screened, runner_up = largest(strength[None], count + 1)[0].tolist()
    screened = [j for j in screened if j >= 0]
    screens = [0.0] * len(certain) + [strength[runner_up] if runner_up >= 0 else 0.0] * len(screened)
    return np.array(certain + screened, np.int64), np.array(screens, float)


def _pool(features: Ints, copies: Bools) -> tuple[Ints, dict[int, Ints]]:
    """The rows of the features without near copies, and for the row of each group's lead, the group's features."""
    has_copies, groups, taken = copies.any(axis=1), {}, np.zeros(copies.shape[1], bool)
    for row in np.flatnonzero(has_copies).tolist():
        if not taken[features[row]]:
            groups[row] = np.concatenate([features[row : row + 1], copies[row].nonzero()[0]])
            taken[groups[row]] = True
    return np.flatnonzero(~has_copies), groups


def _q_values(tests: Tests, rows: Ints, screens: Floats) -> tuple[Ints, Floats]:
    """Expected false picks over picks, at each level of evidence. Keeps the rows with a q-value below 1."""
    rows = rows[tests.evidence[rows] > -math.inf]
    ranked = rows[np.argsort(-tests.evidence[rows], kind="stable")]
    p_values, expected = null_picks(tests, ranked, screens, LARGEST_P)
    eligible = p_values <= LARGEST_P
    q_values = step_up(MARGIN * expected[eligible])
    return ranked[eligible][q_values < 1], q_values[q_values < 1]
