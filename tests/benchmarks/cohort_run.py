"""A 500 x 20,000 cohort with default settings, through Snakemake: this checkout against another.

    uv run python tests/benchmarks/cohort_run.py FOLDER CORES [OTHER_CHECKOUT]

Each checkout needs its .venv, and should have run once, so that its kernels are compiled.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

CONFIG = """
cohorts:
  - {name: c, expression: ../values.tsv, clinical: ../clinical.tsv, time: years,
     status: {column: dead, event: [1], censored: [0]}}
"""


def write_cohort(folder, n=500, p=20_000):
    """Thirty programmes of correlated genes, of which two act on survival."""
    generator = np.random.default_rng(20_000)
    programmes = generator.normal(size=(30, n))
    values = (
        8 + generator.normal(size=(p, n)) + generator.uniform(0, 1, (p, 1)) * programmes[np.arange(p) % 30]
    )
    death = generator.exponential(5 * np.exp(0.3 * programmes[1] - 0.4 * programmes[0]))
    years = np.minimum(death, generator.uniform(0, 10, n))
    names = pd.Index([f"s{number}" for number in range(n)], name="sample")
    table = pd.DataFrame(values, columns=names).rename("g{}".format)
    table.to_csv(folder / "values.tsv", sep="\t", float_format="%.4f")
    pd.DataFrame({"years": years, "dead": (years == death) * 1}, names).to_csv(
        folder / "clinical.tsv", sep="\t"
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir()
    write_cohort(folder)
    for number, checkout in enumerate([Path(__file__).resolve().parents[2], *map(Path, sys.argv[3:])]):
        own = folder / f"run{number}"
        own.mkdir()
        (own / "config.yaml").write_text(CONFIG)
        command = [
            checkout / ".venv/bin/snakemake",
            "--snakefile",
            checkout / "Snakefile",
            "--cores",
            sys.argv[2],
        ]
        start, before = time.monotonic(), sum(os.times()[2:4])
        with (own / "run.log").open("w") as log:
            subprocess.run(
                [*command, "--configfile", "config.yaml"], cwd=own, stdout=log, stderr=log, check=True
            )
        print(
            f"{checkout}: {time.monotonic() - start:.1f} s, {sum(os.times()[2:4]) - before:.1f} CPU seconds"
        )
