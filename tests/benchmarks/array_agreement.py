"""Compare the readers with affyio and makecdfenv, and RMA with affy, on real Test3 and ATH1 arrays.

python tests/benchmarks/array_agreement.py FOLDER, where FOLDER has test3/{cel,cdf}_*/, ath1/ and other/.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.io.affymetrix.cel import parse_cel
from survsieve.microarray.probes import read_probes, stack_in
from survsieve.microarray.rma import rma

PEER = """
suppressMessages({library(affy); library(makecdfenv)})
local({o <- getOption("BioC"); o$affy$probesloc <- o$affy$probesloc[1]; options(BioC = o)}) # never download a CDF
given <- commandArgs(TRUE); cdf <- given[2]; cels <- given[-(1:2)]
setwd(given[1])
for (cel in cels) writeBin(affyio::read.celfile(cel)$INTENSITY$MEAN, basename(cel))
if (cdf == "") quit()
chip <- if (endsWith(cdf, "rda")) get(load(cdf)[1]) else make.cdf.env(basename(cdf), dirname(cdf), verbose = FALSE)
writeLines(sapply(ls(chip), function(set) paste(c(set, sort(chip[[set]][, "pm"]) - 1), collapse = " ")), "layout")
values <- exprs(rma(ReadAffy(filenames = cels, cdfname = "chip"), verbose = FALSE))
write.csv(values, "rma")
"""


def compare(cdf, cels, scratch):
    subprocess.run(["Rscript", "-e", PEER, scratch, cdf, *cels], check=True, stdout=subprocess.DEVNULL)
    gap = max(
        np.abs(parse_cel(cel.read_bytes(), cel.name).intensity - np.fromfile(scratch / cel.name)).max()
        for cel in cels
    )
    print(f"{cels[0].parent.name}, {len(cels)} arrays: intensities differ by {gap:.1g}")
    if not cdf:
        return
    layout = read_cdf(cdf)
    lines = map(str.split, (scratch / "layout").read_text().splitlines())
    theirs = {name: [int(float(cell)) for cell in cells] for name, *cells in lines}
    members = np.split(layout.cells, np.cumsum(layout.sizes)[:-1])
    same = theirs == dict(zip(layout.probe_sets, map(list, members), strict=True))
    with stack_in(scratch, layout) as stack:
        for cel in cels:
            stack.add(read_probes(cel.read_bytes(), cel.name, layout))
        gap = np.abs(
            rma(stack).T - pd.read_csv(scratch / "rma", index_col=0).loc[layout.probe_sets].to_numpy()
        ).max()
    print(f"  {cdf.parent.name}/{cdf.name}: same layout {same}; RMA differs by {gap:.1g}")


if __name__ == "__main__":
    root = Path(sys.argv[1]).resolve()
    text, binary = (root / "test3" / form / "Test3.CDF" for form in ("cdf_text", "cdf_xda"))
    cases = {"test3/cel_text": text, "test3/cel_calvin": binary, "test3/cel_xda": binary}
    for folder, cdf in {**cases, "ath1": root / "ath1/ath1121501cdf.rda", "other": ""}.items():
        with tempfile.TemporaryDirectory() as scratch:
            compare(cdf, sorted((root / folder).glob("*.CEL*")), Path(scratch))
