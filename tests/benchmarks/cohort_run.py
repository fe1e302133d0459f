"""A whole cohort through Snakemake, in this checkout and perhaps in another, with each job's memory.

    uv run python tests/benchmarks/cohort_run.py FOLDER [--against CHECKOUT] [--shape 500x20000] [--few-reruns]

Each checkout needs its .venv, and should have run once, so that its kernels are compiled.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from resources import usage

CONFIG = """
cohorts:
  - {name: c, expression: ../values.csv, clinical: ../clinical.tsv, time: years,
     status: {column: dead, event: [1], censored: [0]}%s}
"""


def write_cohort(folder, n, p):
    """Thirty programmes of correlated genes, of which two act on survival."""
    generator = np.random.default_rng(20_000)
    programmes = generator.normal(size=(30, n))
    values = (
        8 + generator.normal(size=(p, n)) + generator.uniform(0, 1, (p, 1)) * programmes[np.arange(p) % 30]
    )
    death = generator.exponential(5 * np.exp(0.3 * programmes[1] - 0.4 * programmes[0]))
    years = np.minimum(death, generator.uniform(0, 10, n))
    names = pd.Index([f"s{number}" for number in range(n)], name="sample")
    columns = [[f"g{gene}" for gene in range(p)], *np.ascontiguousarray(values.T.round(4))]
    csv.write_csv(pa.table(columns, ["gene", *names]), folder / "values.csv")
    pd.DataFrame({"years": years, "dead": (years == death) * 1}, names).to_csv(
        folder / "clinical.tsv", sep="\t"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--against", type=Path, action="append", default=[])
    parser.add_argument("--shape", default="500x20000")
    parser.add_argument("--cores", default="2")
    parser.add_argument(
        "--few-reruns", action="store_const", const=", repeats: 2, permutations: 2, nested_folds: 3"
    )
    options = parser.parse_args()
    options.folder.mkdir()
    write_cohort(options.folder, *map(int, options.shape.split("x")))
    for number, checkout in enumerate([Path(__file__).resolve().parents[2], *options.against]):
        own = options.folder / f"run{number}"
        own.mkdir()
        (own / "config.yaml").write_text(CONFIG % (options.few_reruns or ""))
        command = [
            checkout / ".venv/bin/snakemake",
            "--snakefile",
            checkout / "Snakefile",
            "--cores",
            options.cores,
        ]
        start, before = time.monotonic(), sum(os.times()[2:4])
        with (own / "run.log").open("w") as log:
            subprocess.run(
                [*command, "--configfile", "config.yaml"], cwd=own, stdout=log, stderr=log, check=True
            )
        print(
            f"{checkout}: {time.monotonic() - start:.1f} s, {sum(os.times()[2:4]) - before:.1f} CPU seconds"
        )
        os.chdir(own)
        jobs = pd.DataFrame(
            usage(Path("run.log").read_text()), columns=["rule", "CPU s", "minutes", "MB", "MB asked"]
        )
        print(jobs.sort_values("MB", ascending=False).to_string(index=False), flush=True)
