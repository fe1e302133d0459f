"""`associate` against a bare coxph.fit loop at 412 x 54,675, and its time and memory at scale.

python tests/benchmarks/association_speed.py [peer | N P]
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from survsieve.association.api import associate
from survsieve.data import survival_array


def cohort(n, p):
    """Twenty programmes, one of which matters; two adjusters and two strata."""
    generator = np.random.default_rng(1)
    X, programmes = generator.standard_normal((n, p)), generator.standard_normal((n, 20))
    for programme, genes in zip(programmes.T, np.array_split(X[:, : p // 2], 20, axis=1), strict=True):
        genes += 0.7 * programme[:, None]
    adjust, strata = generator.standard_normal((n, 2)), generator.integers(2, size=n)
    death = generator.exponential(size=n) * np.exp(
        -0.5 * programmes[:, 0] - adjust @ [0.4, 0.2] - 0.3 * strata
    )
    end = generator.exponential(0.55, n)
    return X, survival_array(death < end, np.minimum(death, end).round(3)), adjust, strata


def timed(X, y, adjust, strata, repeats):
    associate(X[:300, :50], y[:300], adjust=adjust[:300])  # loads the kernels
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = associate(X, y, adjust=adjust, strata=strata)
        seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(
        f"{X.shape}: {np.median(seconds):.3f} s; peak {peak:.0f} MB, matrix {X.nbytes / 2**20:.0f} MB; {result}"
    )
    return np.median(seconds), result.table


def against_peer():
    X, y, adjust, strata = cohort(412, 54_675)
    own, table = timed(X, y, adjust, strata, 5)
    with tempfile.TemporaryDirectory() as folder:
        X.T.tofile(f"{folder}/X.bin")
        np.vstack([y["time"], y["event"], strata, adjust.T]).tofile(f"{folder}/patients.bin")
        peer = float(
            subprocess.check_output(
                ["Rscript", Path(__file__).with_name("association_peer.R"), folder, "412"]
            )
        )
        gap = np.abs(np.fromfile(f"{folder}/peer.bin").reshape(-1, 2) - table[["effect", "se"]]).max(
            axis=None
        )
    print(f"coxph.fit: {peer:.2f} s, {peer / own:.1f} times as long; largest difference {gap:.1e}")


if __name__ == "__main__":
    if sys.argv[1:] == ["peer"]:
        against_peer()
    elif sys.argv[1:]:
        timed(*cohort(*map(int, sys.argv[1:])), 1)
    else:
        for arguments in (["peer"], ["5000", "3000"], ["50000", "3000"], ["500", "450000"]):
            subprocess.run([sys.executable, __file__, *arguments], check=True)
