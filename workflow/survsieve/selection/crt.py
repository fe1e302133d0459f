"""A conditional randomization test with a q-value per feature and per group of near copies (docs/crt.md)."""

import math
from dataclasses import dataclass

import numpy as np

from survsieve.config.error_control import CrtFit
from survsieve.data import Dataset, Floats, Ints
from survsieve.selection.choice import Arrays
from survsieve.selection.conditional_test import RIVALS, Test, chances, test_features
from survsieve.selection.covariate_law import SHORTLIST, correlations, largest
from survsieve.selection.q_values import step_up
from survsieve.selection.working_model import WorkingModel

SCREENED = 64  # features tested beside the model's own and their neighbours, when few stand out
MAX_SCREENED = 1000
MARGIN = 1.1  # on the expected false picks, for what estimating the features' law leaves out
LARGEST_P = 0.05  # no feature is picked on its neighbours' evidence alone


@dataclass(frozen=True)
class Candidate:
    feature: int
    screen: float  # the |z| it had to exceed to be tested; 0 if it is tested regardless
    test: Test


def fit(data: Dataset, settings: CrtFit, generator: np.random.Generator) -> Arrays:
    """The randomization is done by formula; `generator` only breaks tied times."""
    data.require_events(5, "crt")
    model = WorkingModel(data, generator)
    features, screens = _screen(model)
    plain, partial = correlations(model.covariates, features)
    shortlists = np.array([largest(row, SHORTLIST) for row in partial], np.int64).reshape(-1, SHORTLIST)
    size, covariates = len(model.best.features), model.covariates
    tests = []
    for row in range(size):
        own = slice(row, row + 1)
        tests += test_features(covariates, model.without(features[own]), features[own], shortlists[own])
    tests += test_features(covariates, model.best, features[size:], shortlists[size:])
    singles = [Candidate(*fields) for fields in zip(features.tolist(), screens.tolist(), tests, strict=True)]
    pooled, groups = _pool(model, singles, plain >= settings.group_correlation, partial)
    listed = _q_values(singles)
    listed_groups = _q_values(pooled) if groups else listed
    is_group = np.array([lead in groups for lead in listed_groups["features"].tolist()], bool)
    members = [groups[lead] for lead in listed_groups["features"][is_group].tolist()]
    return listed | {
        "group_members": np.concatenate([np.empty(0, int), *members]).astype(np.int32),
        "group_sizes": np.array([len(group) for group in members], np.int32),
        "group_q_value": listed_groups["q_value"][is_group],
        "group_z": listed_groups["z"][is_group],
        "factors": np.array(len(covariates.factors)),
    }


def _screen(model: WorkingModel) -> tuple[Ints, Floats]:
    """The model's features, their close neighbours, then the features with the largest |z| given the model."""
    covariates, best = model.covariates, model.best
    products = covariates.genes @ np.vstack([best.residual, best.basis]).T.astype(np.float32)
    left = 1 - np.square(products[:, 1:]).sum(axis=1)
    strength = np.abs(best.scores(products[:, 0], left, covariates.n))
    close = math.sqrt(-math.expm1(-covariates.entry_cost / covariates.n))
    certain = best.features.tolist()
    for row in correlations(covariates, best.features)[1]:
        certain += [j for j in largest(row, RIVALS).tolist() if j >= 0 and row[j] > close]
    certain = list(dict.fromkeys(certain))
    strength[certain] = 0.0
    count = min(SCREENED + 4 * int((strength**2 > 2 * math.log(len(strength))).sum()), MAX_SCREENED)
    *screened, runner_up = largest(strength.astype(np.float32), count + 1).tolist()
    screened = [j for j in screened if j >= 0]
    screens = [0.0] * len(certain) + [strength[runner_up] if runner_up >= 0 else 0.0] * len(screened)
    return np.array(certain + screened, np.int64), np.array(screens, float)


def _pool(
    model: WorkingModel, singles: list[Candidate], copies: np.ndarray, partial: Floats
) -> tuple[list[Candidate], dict[int, Ints]]:
    """The candidates again, each that has near copies now tested given only the features outside its group."""
    pooled, groups, taken = [], {}, np.zeros(copies.shape[1], bool)
    for row, single in enumerate(singles):
        if taken[single.feature]:
            continue
        if copies[row].any():
            group = groups[single.feature] = np.append(single.feature, np.flatnonzero(copies[row]))
            shortlist = largest(partial[row] * ~copies[row], SHORTLIST)
            (test,) = test_features(model.covariates, model.without(group), group[:1], shortlist[None])
            single, taken[group] = Candidate(single.feature, single.screen, test), True
        pooled.append(single)
    return pooled, groups


def _q_values(candidates: list[Candidate]) -> Arrays:
    """Expected false picks over picks, at each level of evidence. Keeps those with a q-value below 1."""
    ranked = sorted((c for c in candidates if c.test.evidence > -math.inf), key=lambda c: -c.test.evidence)
    levels = np.array([c.test.evidence for c in ranked], float)
    expected, p_values = np.zeros(len(ranked)), np.empty(len(ranked))
    for row, candidate in enumerate(ranked):
        reach, screened = chances(candidate.test.lines, candidate.test.table, levels, candidate.screen)
        p_values[row] = reach[row]
        # Horvitz and Thompson: a screened feature also stands for those like it that were not tested.
        expected += np.minimum(np.minimum(reach, LARGEST_P) / screened, 1.0)
    rows = np.flatnonzero(p_values <= LARGEST_P)
    q_values = step_up(MARGIN * expected[rows])
    rows = rows[q_values < 1]
    return {
        "features": np.array([ranked[row].feature for row in rows], np.int32),
        "q_value": q_values[: len(rows)],
        "z": np.array([ranked[row].test.z for row in rows], np.float32),
    }
