"""Freeze skglm's SCAD and MCP paths on the data of penalties.json. Run with a Python that has skglm 0.5."""

import json
from pathlib import Path

import numpy as np
from skglm.datafits import Cox, Logistic, Quadratic
from skglm.penalties import SCAD, MCPenalty
from skglm.solvers import AndersonCD, ProxNewton

HERE = Path(__file__).parent


def solve_path(X, y, family, penalty, lambdas):
    """Warm starts on standardized columns. A row per lambda: the coefficients, then the intercept."""
    has_intercept = family != "cox"
    datafit = {"gaussian": Quadratic, "binomial": Logistic, "cox": Cox}[family]()
    solver = (
        AndersonCD(tol=1e-7, max_epochs=1000)
        if has_intercept
        else ProxNewton(tol=1e-7, max_pn_iter=50, fit_intercept=False)
    )
    w, rows = np.zeros(X.shape[1] + has_intercept), []
    for strength in lambdas:
        shape = SCAD(strength, GAMMA[family]) if penalty == "scad" else MCPenalty(strength, GAMMA[family])
        predictor = X @ w[: X.shape[1]] + has_intercept * w[-1]
        w = solver.solve(X, y, datafit, shape, w.copy(), predictor)[0]
        rows.append(np.append(w[: X.shape[1]], has_intercept * w[-1]).round(8).tolist())
    return rows


# skglm's coordinate steps hold only where the loss curves more than the penalty.
GAMMA = {"gaussian": 3.7, "binomial": 12.0, "cox": 12.0}
frozen = {}
for name, data in json.loads((HERE / "penalties.json").read_text()).items():
    X = np.array(data["X"])
    X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
    outcomes = {
        "gaussian": np.array(data["gaussian"]),
        "binomial": 2.0 * np.array(data["binomial"]) - 1,
        "cox": np.column_stack([data["time"], data["event"]]).astype(float),
    }
    for family, y in outcomes.items():
        lambdas = data["glmnet"][family]["lasso"]["lambdas"][0] * np.geomspace(0.95, 0.3, 8)
        for penalty in ("scad", "mcp"):
            print(name, family, penalty, flush=True)
            frozen[f"{name} {family} {penalty}"] = {
                "gamma": GAMMA[family],
                "lambdas": lambdas.tolist(),
                "coef": solve_path(X, y, family, penalty, lambdas),
            }
(HERE / "penalties_skglm.json").write_text(json.dumps(frozen, separators=(",", ":")) + "\n")
