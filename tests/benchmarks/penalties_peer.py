"""Time skglm's MCP path on the inputs that penalties.py wrote, after a run that compiles it."""

import sys
from pathlib import Path

import numpy as np
from cox_peer import best_time
from skglm import MCPRegression

y, X, lambdas = (np.fromfile(Path(sys.argv[2], name)) for name in ("y", "X", "lambdas"))
X = X.reshape(len(y), -1)
X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
model = MCPRegression(gamma=3)
model.path(X, y, lambdas[:10])
print(best_time(lambda: model.path(X, y, lambdas)))
