"""Neighbourhood selection (Meinshausen and Buhlmann): a lasso of each feature on all others."""

from dataclasses import replace

import numpy as np

from survsieve.config.networks import Tuning
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.models.criterion import size_penalty
from survsieve.models.path import Path
from survsieve.models.solver.problem import NOT_CONVERGED, Design, PenaltySpec
from survsieve.networks.inference.serial import typical_size
from survsieve.networks.observations import Observations, without_outcome
from survsieve.networks.result import EdgeWeights, upper


def _best_point(path: Path, correlation: Floats, node: int, n: int, gamma: float) -> int:
    """EBIC of each neighbourhood's least-squares fit. The lasso's own fit would reward false neighbours.

    Of the lambdas that give the best neighbourhood, the smallest shrinks it least.
    """
    last_point = {tuple(path.support(point).tolist()): point for point in range(path.solved)}
    points, unexplained = np.array(list(last_point.values())), []
    for members in map(list, last_point):
        block, target = correlation[members][:, members], correlation[node, members]
        explained = target @ np.linalg.solve(block + 1e-12 * np.eye(len(members)), target)
        unexplained.append(max(1 - float(explained), 1e-10))
    score = n * np.log(unexplained) + size_penalty(path.sizes[points], n, path.p - 1, gamma)
    return int(points[score.argmin()])


def regressions(data: Observations, tuning: Tuning) -> Floats:
    """Row i holds the coefficients of feature i on the others, each row at its own EBIC optimum."""
    table, n = without_outcome(data.Z), max(round(typical_size(data)), 2)
    correlation = data.correlation
    tops = np.abs(correlation - np.eye(data.p)).max(axis=1)
    steps = tuning.lambda_min_ratio ** np.linspace(0, 1, tuning.n_lambdas)
    coef = np.zeros((data.p, data.p))
    for node in np.flatnonzero(tops > (tuning.penalty or 1e-9)).tolist():
        others = PenaltySpec(weights=np.where(np.arange(data.p) == node, np.inf, 1.0))
        response = replace(table.outcome, y=data.Z[:, node].copy())
        problem = Design(replace(table, outcome=response)).problem(others)
        if tuning.penalty is None:
            # Near saturation the residual vanishes and any criterion fails. The first model must be empty.
            path = problem.solve(tops[node] * (1 + 1e-9) * steps, max_size=int(n / np.log(n)))
        else:
            path = problem.solve(np.array([tuning.penalty]))
        if path.stop_reason == NOT_CONVERGED:
            raise InputError(f"the lasso of feature {node} did not converge; use a larger penalty")
        coef[node] = path.coef[:, _best_point(path, correlation, node, n, tuning.gamma)]
    return coef


def _combine(data: Observations, tuning: Tuning, votes: int) -> EdgeWeights:
    coef = regressions(data, tuning)
    # A coefficient times the ratio of the two residual deviations estimates the partial correlation.
    deviation = np.maximum((data.Z - data.Z @ coef.T).std(axis=0), 1e-12)
    directed = coef * deviation / deviation[:, None]
    edge = upper(coef != 0).astype(int) + upper(coef.T != 0) >= votes
    return EdgeWeights(np.where(edge, np.clip(upper(directed + directed.T) / 2, -1, 1), 0.0), edge)


def both(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    return _combine(data, tuning, votes=2)


def either(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    return _combine(data, tuning, votes=1)
