"""CPU seconds of the first `select` after an install, for this Python and any others that are named.

uv run python tests/benchmarks/first_call.py OLDER/.venv/bin/python
"""

import os
import subprocess
import sys
import tempfile

PROGRAM = """
import time
import numpy as np
import survsieve

generator = np.random.default_rng(0)
X, y = generator.standard_normal((100, 1000)), np.empty(100, [("event", bool), ("time", float)])
y["event"], y["time"] = generator.random(100) < 0.7, generator.exponential(np.exp(-X[:, 0] - X[:, 1]))
start = time.process_time()
survsieve.select(X, y, seed=1)
print(time.process_time() - start)
"""

if __name__ == "__main__":
    for python in (sys.executable, *sys.argv[1:]):
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | {"NUMBA_CACHE_DIR": empty, "OPENBLAS_NUM_THREADS": "1"}
            seconds = float(subprocess.check_output([python, "-c", PROGRAM], env=environment))
        print(f"{python}: {seconds:.1f}")
