"""Reading and preparing a series of the real size, 420 x 54,675, against pandas.read_csv.

uv run python tests/benchmarks/cohort_size.py [--times 10]

Times are CPU seconds on one thread; reads are the best of four.
Each stage runs in a fresh process, whose peak memory is reported.
"""

import argparse
import gzip
import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.cohort.sources.load import load_values, open_source

sys.path.insert(0, str(Path(__file__).parents[1]))
from geo_fixtures import series_matrix
from shortcuts import read_matrix
from survsieve.cohort.components import associations, principal_components
from survsieve.cohort.prepare import prepare_cohort
from survsieve.cohort.store import load_cohort, save_cohort
from survsieve.config.cohorts import Cohort
from survsieve.io.geo import series as geo
from survsieve.io.tables.matrix import write_expression
from survsieve.io.tsv import write_table

SAMPLES, PROBES = 420, 54_675
STATUS = {"column": "vital", "event": ["dead"], "censored": ["alive"]}
SETTINGS = Cohort(name="size", geo="GSE1234", time="years", status=STATUS)


def write_series(file, samples):
    """Values with three decimals, as GSE10846 has them."""
    rng = np.random.default_rng(1)
    fields = [
        [f"years: {rng.exponential(3):.2f}", f"vital: {rng.choice(['dead', 'alive'])}"]
        for _ in range(samples)
    ]
    above, end, _ = series_matrix(fields, {}).partition("!series_matrix_table_end")
    spelled = np.array([b"%g" % (number / 1000) for number in range(17_000)], dtype=object)
    with gzip.open(file, "wb", compresslevel=1) as handle:
        handle.write(above.encode())
        for probe in range(PROBES):
            row = rng.normal(rng.uniform(4000, 12_000), 1000, samples).astype(int).clip(0, 16_999)
            handle.write(b'"%d_at"\t%s\n' % (probe, b"\t".join(spelled[row].tolist())))
        handle.write(end.encode() + b"\n")
    return above.count("\n") - 1


def compare(label, ours, theirs):
    times, results = ([], []), [None, None]
    for _ in range(4):
        for side, read in enumerate((ours, theirs)):
            results[side] = None
            start = time.process_time()
            results[side] = read()
            times[side].append(time.process_time() - start)
    np.testing.assert_allclose(*results, rtol=1e-15)
    own, peer = map(min, times)
    print(f"{label}: survsieve {own:.2f} s, pandas.read_csv {peer:.2f} s, ratio {peer / own:.1f}", flush=True)


def read(folder, skipped):
    series, plain = folder / "series.gz", folder / "plain.tsv"
    compare(
        "gzipped series matrix",
        lambda: geo.read_values(series, geo.read_series(series)),
        lambda: pd.read_csv(series, sep="\t", skiprows=skipped, nrows=PROBES, index_col=0),
    )
    plain.write_bytes(gzip.decompress(series.read_bytes()).partition(b"_begin\n")[2].partition(b"!")[0])
    compare("plain TSV", lambda: read_matrix(plain), lambda: pd.read_csv(plain, sep="\t", index_col=0))


def prepare(folder):
    cohort, _, features = prepare_cohort(SETTINGS, {"series": str(folder / "series.gz")})
    save_cohort(folder / "cohort.npz", cohort)
    write_table(folder / "features.tsv", features)


def components(folder):
    cohort = load_cohort(folder / "cohort.npz")
    associations(*principal_components(cohort.data.X), cohort.clinical)


def expression(folder):
    write_expression(
        folder / "expression.tsv.gz",
        load_values(open_source(SETTINGS, {"series": str(folder / "series.gz")})).values,
    )


def measure(stage, folder):
    start = time.process_time()
    stage(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{stage.__name__}: {time.process_time() - start:.1f} s, peak {peak:.2f} GB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help="multiplies the samples; pandas runs only at 1")
    times = parser.parse_args().times
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        skipped = write_series(folder / "series.gz", SAMPLES * times)
        print(
            f"{SAMPLES * times} x {PROBES}, {(folder / 'series.gz').stat().st_size / 1e6:.0f} MB", flush=True
        )
        for stage in (prepare, components, expression):
            process = multiprocessing.get_context("spawn").Process(target=measure, args=(stage, folder))
            process.start()
            process.join()
        if times == 1:
            read(folder, skipped)


if __name__ == "__main__":
    main()
