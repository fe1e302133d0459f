"""A conditional randomization test with a q-value per feature and per group of near copies (docs/methods/crt.md)."""

import math

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.selection.crt.conditional_test import RIVALS, SPENT, run_tests
from survsieve.selection.crt.covariate_law import Covariates, correlations, largest
from survsieve.selection.crt.distil import SHORTLIST
from survsieve.selection.crt.evidence import Evidence, null_picks, reach, weigh
from survsieve.selection.crt.rule import RUNNERS_UP, QValues
from survsieve.selection.crt.settings import CrtFit
from survsieve.selection.crt.working_model import WorkingModel
from survsieve.selection.q_values import step_up

SCREENED = 64  # features tested beside the model's own and their neighbours, when few stand out
MAX_SCREENED = 1000
MARGIN = 1.1  # on the expected false picks, for what estimating the features' law leaves out
LARGEST_P = 0.05  # no feature is picked on its neighbours' evidence alone
VALUES_AT_ONCE = 2**22  # of correlations with all features, or of vectors over all samples


def fit(data: Dataset, settings: CrtFit, generator: np.random.Generator) -> QValues:
    """The randomization is done by formula; `generator` only breaks tied times."""
    data.outcome.require_information(5, "crt")
    model = WorkingModel(data, generator)
    features, screens = _screen(model)
    shortlists, alone, groups = _neighbourhoods(model.covariates, features, settings.group_correlation)
    # Each group is tested by its lead, given only the features outside it; these rows follow the single ones.
    rows = np.concatenate([np.arange(len(features)), np.array(list(groups), np.int64)])
    tests = _evidence(
        model, features[rows], shortlists, [*features[:, None], *groups.values()], screens[rows]
    )
    singles, q_values = pooled, pooled_q_values = _q_values(tests, np.arange(len(features)))
    if groups:
        pooled, pooled_q_values = _q_values(tests, np.append(alone, np.arange(len(features), len(rows))))
        # Two looks at pure noise would double the chance of a list, so single features wait for the pooled look.
        q_values = np.maximum(q_values, pooled_q_values.min(initial=1.0))
    kept = (q_values < 1) | (np.arange(len(singles)) < RUNNERS_UP)
    singles, q_values = singles[kept], q_values[kept]
    is_group = (pooled >= len(features)) & (pooled_q_values < 1)
    listed = [groups[row] for row in rows[pooled[is_group]].tolist()]
    return QValues(
        features=features[singles].astype(np.int32),
        q_value=q_values,
        z=tests.z[singles].astype(np.float32),
        own_z=model.own_z(features[singles]).astype(np.float32),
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


def _neighbourhoods(
    covariates: Covariates, features: Ints, least: float
) -> tuple[Ints, Ints, dict[int, Ints]]:
    """Shortlists for the features and then the groups; the rows without near copies; each lead's row with its group."""
    p = len(covariates.genes)
    singles: list[Ints] = [np.empty((0, SHORTLIST), np.int64)]
    pooled, alone, groups, taken = [], [], {}, np.zeros(p, bool)
    for start in range(0, len(features), step := max(VALUES_AT_ONCE // p, 64)):
        plain, partial = correlations(covariates, features[start : start + step])
        singles.append(largest(partial, SHORTLIST))
        has_copies = plain.max(axis=1) >= least
        alone += (start + np.flatnonzero(~has_copies)).tolist()
        for row in np.flatnonzero(has_copies).tolist():
            if not taken[lead := features[start + row]]:
                copies = plain[row] >= least
                groups[start + row] = group = np.append(lead, copies.nonzero()[0])
                taken[group] = True
                pooled.append(largest((partial[row] * ~copies)[None], SHORTLIST))
    return np.concatenate(singles + pooled), np.array(alone, np.int64), groups


def _evidence(
    model: WorkingModel, features: Ints, shortlists: Ints, barred: list[Ints], screens: Floats
) -> Evidence:
    parts, step = [], max(VALUES_AT_ONCE // model.covariates.n, 16)
    for start in range(0, max(len(features), 1), step):
        rows = slice(start, start + step)
        tests = run_tests(
            model.covariates, features[rows], shortlists[rows], map(model.without, barred[rows])
        )
        parts.append(weigh(model, features[rows], tests, screens[rows]))
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def _q_values(tests: Evidence, rows: Ints) -> tuple[Ints, Floats]:
    """Expected false picks over picks, at each level of evidence. Keeps the rows that may be picked."""
    rows = rows[~np.isnan(tests.strength[rows])]
    ranked = rows[np.argsort(-tests.strength[rows], kind="stable")]
    tests = tests.take(ranked)
    eligible = reach(tests, tests.strength) <= LARGEST_P
    return ranked[eligible], step_up(MARGIN * null_picks(tests, tests.strength[eligible], LARGEST_P))
