"""Files to matrix at the size of HG-U133 Plus 2, beside R's affy, on one thread; or a large cohort's memory.

PYTHONPATH=tests python tests/benchmarks/arrays.py FOLDER [--arrays 16] [--cohort 420]
The simulated files are kept in FOLDER. Times are CPU seconds; the packages are loaded beforehand on both sides.
"""

import argparse
import gzip
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import affymetrix as affy
from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.io.affymetrix.cel_files import find_cel_files
from survsieve.microarray.frma import Frma
from survsieve.microarray.rma import median_polish, rma
from survsieve.microarray.shards import stacked, summarize_groups
from survsieve.microarray.store import Kept
from survsieve.microarray.vectors import read_vectors

SIZES = [11] * 54_130 + [16] * 482 + [20] * 62 + [69]
PACKAGES = """
probes <- read.delim("probes.tsv")
bigcdf <- list2env(lapply(split(probes$cell, probes$set), function(pm) cbind(pm = pm, mm = pm + 1164L)))
save(bigcdf, file = "bigcdf.rda")
per_probe <- function(name) setNames(probes[[name]], paste(probes$cell))
per_set <- function(value) sapply(ls(bigcdf), function(set) value)
vectors <- sapply(c("normVec", "probeVec", "probeVarWithin", "probeVarBetween"), per_probe, simplify = FALSE)
vectors <- c(vectors, list(probesetSD = per_set(0.25), medianSE = per_set(0.06)))
save(vectors, file = "vectors.rda", compression_level = 1)
"""
PEER = """
suppressMessages(library(affy))
local({o <- getOption("BioC"); o$affy$probesloc <- o$affy$probesloc[1]; options(BioC = o)}) # never download a CDF
load("bigcdf.rda"); files <- list.files(commandArgs(TRUE), full.names = TRUE)
cpu <- function(work) sum(system.time(work)[1:2])
cat(cpu(values <- rma(ReadAffy(filenames = files, cdfname = "bigcdf"), verbose = FALSE)), "")
cat(cpu(just.rma(filenames = files, cdfname = "bigcdf")))
write.csv(exprs(values), "affy.csv")
"""


def simulate(arrays):
    model = affy.Model(affy.make_layout(SIZES, 1164, 1164, "Big"), np.random.default_rng(1))
    signals = model.batch(arrays)[1]
    for folder in ("plain", "gzipped"):
        Path(folder).mkdir()
    for array, signal in enumerate(signals):
        scan = np.round(model.scan(signal))
        data = affy.xda_cel(scan, "Big", np.round(scan.ravel() * model.rng.gamma(9, 0.015, scan.size), 1))
        Path(f"plain/{array:03}.CEL").write_bytes(data)
        Path(f"gzipped/{array:03}.CEL.gz").write_bytes(gzip.compress(data, 2))
    probes = {"set": model.layout.probe_sets[model.set_of], "cell": model.layout.cells + 1}
    probes |= {"normVec": model.probes(signals[0]).ordered, "probeVec": model.effect}
    probes |= {"probeVarWithin": model.sigma**2, "probeVarBetween": model.tau**2}
    pd.DataFrame(probes).to_csv("probes.tsv", sep="\t", index=False)
    subprocess.run(["Rscript", "-e", PACKAGES], check=True)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def our_rma(cels, layout):
    with stacked(cels, layout, ".") as stack:
        return rma(stack)


def compare():
    layout, seconds = timed(read_cdf, "bigcdf.rda")
    vectors, more = timed(read_vectors, "vectors.rda", layout)
    print(f"once per cohort: the CDF {seconds:.1f} s, the vectors {more:.1f} s")
    median_polish(np.ones((2, 2, 2)))
    for folder in ("plain", "gzipped"):
        cels = find_cel_files(folder)
        peer = subprocess.run(["Rscript", "-e", PEER, folder], check=True, stdout=subprocess.PIPE, text=True)
        values, ours = timed(our_rma, cels, layout)
        groups, kept = [[cel] for cel in cels], Kept("kept")
        frozen = timed(summarize_groups, groups, Frma(layout, vectors), "single", kept, str(time.time()))[1]
        times = np.array([*map(float, peer.stdout.split()[-2:]), ours, frozen]) / len(cels)
        gap = np.abs(values.T - pd.read_csv("affy.csv", index_col=0).loc[layout.probe_sets].to_numpy()).max()
        names = ("affy::rma", "affy::just.rma", "RMA", "fRMA")
        print(
            folder,
            dict(zip(names, times.round(3).tolist(), strict=True)),
            f"s per array; RMA differs by {gap:.1g}",
        )


def cohort_memory(arrays, root):
    """The whole workflow, on links to the simulated files. The peak is that of its largest process."""
    Path("cohort").mkdir(exist_ok=True)
    sources = sorted(Path("plain").resolve().iterdir())
    for array in range(len(os.listdir("cohort")), arrays):  # noqa: PTH208
        Path(f"cohort/{array:03}.CEL").symlink_to(sources[array % len(sources)])
    cohort = {"name": "big", "cel": "cohort", "cdf": "bigcdf.rda", "frozen_vectors": "vectors.rda"}
    Path("config.yaml").write_text(yaml.safe_dump({"cohorts": [{**cohort, "summarization": "frma"}]}))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "results/figures/cohorts/big/arrays",
        "--cores",
        "1",
        "--quiet",
    ]
    process = subprocess.Popen([*command, "--configfile", "config.yaml", "--snakefile", root / "Snakefile"])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"fRMA of {arrays} arrays: exit {status}, {seconds:.0f} s, peak {usage.ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--arrays", type=int, default=16)
    parser.add_argument("--cohort", type=int, help="measure memory on this many arrays instead")
    options, root = parser.parse_args(), Path(__file__).resolve().parents[2]
    options.folder.mkdir(exist_ok=True)
    os.chdir(options.folder)
    if not Path("vectors.rda").exists():
        simulate(options.arrays)
    if options.cohort:
        cohort_memory(options.cohort, root)
    else:
        compare()
