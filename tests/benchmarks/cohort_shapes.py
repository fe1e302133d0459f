"""Preparing tall, wide and many-file cohorts, and refusing what is past a limit.

uv run python tests/benchmarks/cohort_shapes.py [wide tall gdc clinical too_many stray_cell]

Each runs in a fresh process; times are CPU seconds on one thread. `wide` writes a file of 1.4 GB.
"""

import gzip
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl

from survsieve.cohort.prepare import prepare_cohort
from survsieve.cohort.store import save_cohort
from survsieve.config.cohorts import Cohort
from survsieve.errors import InputError
from survsieve.io.sizes import estimate_values

RNG = np.random.default_rng(1)
OUTCOME = {"time": "days", "status": {"column": "vital", "event": ["dead"], "censored": ["alive"]}}


def digits(shape, count):
    """Random decimal digits as bytes, on a last axis."""
    return RNG.integers(48, 58, (*shape, count), dtype=np.uint8)


def write_clinical(samples, unused=0):
    with Path("clinical.csv").open("w") as table:
        table.write("sample,days,vital" + "".join(f",note{j}" for j in range(unused)) + "\n")
        for row, day in enumerate(RNG.integers(1, 3000, samples)):
            notes = "".join(f",remark {row * j}" for j in range(unused))
            table.write(f"S{row},{day},{('dead', 'alive')[row % 2]}{notes}\n")


def write_matrix(samples, features):
    """Samples in rows; values such as 7.123."""
    with Path("values.csv").open("wb") as table:
        table.write(("sample" + "".join(f",cg{j}" for j in range(features)) + "\n").encode())
        for row in range(samples):
            cells = digits((features,), 6)
            cells[:, 0], cells[:, 2] = b",."
            table.write(b"S%d%s\n" % (row, cells.tobytes()))
    write_clinical(samples)
    return {"expression": "values.csv"}


def gdc(samples=1000, genes=60_660):
    Path("gdc").mkdir()
    lines = np.array(
        [
            list(b"ENSG%011d.1\tG%05d\tprotein_coding\t0000\t0\t0\t0.0\t0.0\t0.0\n" % (j, j))
            for j in range(genes)
        ],
        np.uint8,
    )
    head = b"# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\tfirst\tsecond\ttpm\tfpkm\tuq\n"
    for row in range(samples):
        lines[:, 40:44] = digits((genes,), 4)  # every gene is expressed, which takes most memory
        Path(f"gdc/{row}.star_gene_counts.tsv").write_bytes(head + lines.tobytes())
    rows = "".join(f"{row}.star_gene_counts.tsv\tS{row}\tS{row}\n" for row in range(samples))
    Path("gdc/gdc_sample_sheet.tsv").write_text("File Name\tCase ID\tSample ID\n" + rows)
    write_clinical(samples)
    return {"gdc": "gdc"}


def clinical():
    keys = write_matrix(500, 100)
    write_clinical(200_000, unused=47)
    return keys


def too_many():
    write_clinical(10)
    header = gzip.compress(b"gene" + b"".join(b",S%d" % j for j in range(1000)) + b"\n")
    Path("values.csv.gz").write_bytes(header + 52 * gzip.compress((b"g" + b",1" * 1000 + b"\n") * 10_000))
    return {"expression": "values.csv.gz"}


def stray_cell():
    book = openpyxl.Workbook()
    book.active.append(["sample", "days", "vital"])
    book.active["Z1048576"] = "x"
    book.save("clinical.xlsx")
    return write_matrix(10, 10) | {"clinical": "clinical.xlsx"}


SHAPES = {"wide": lambda: write_matrix(500, 450_000), "tall": lambda: write_matrix(50_000, 3000)}
SHAPES |= {make.__name__: make for make in (gdc, clinical, too_many, stray_cell)}


def measure(name, keys):
    settings, start = (
        Cohort(**{"name": name, "clinical": "clinical.csv", **OUTCOME, **keys}),
        time.process_time(),
    )
    try:
        cohort = prepare_cohort(settings, settings.files)[0]
        save_cohort("cohort.npz", cohort)
        result = f"{cohort.data.n} x {cohort.data.p}, {cohort.data.X.nbytes / 1e9:.2f} GB"
    except InputError as error:
        result = f"refused: {error}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    expected = 8 * estimate_values(settings.expression or settings.gdc) / 1e9
    print(
        f"{name}: {time.process_time() - start:.1f} s, peak {peak:.2f} GB; {result} (planned for {expected:.2f} GB)"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            process = multiprocessing.get_context("spawn").Process(
                target=measure, args=(name, SHAPES[name]())
            )
            process.start()
            process.join()
            os.chdir(Path(folder).parent)
