"""RMA of all of a cohort's arrays together."""

from pathlib import Path

import numpy as np

from survsieve.io.affymetrix.cel_files import read_listing
from survsieve.job import logged
from survsieve.microarray.results import write_matrix, write_quality
from survsieve.microarray.rma import rma
from survsieve.microarray.shards import stacked
from survsieve.microarray.store import load_layout

with logged(snakemake.log[0]):
    cels, layout = read_listing(snakemake.input.listing), load_layout(snakemake.input.layout)
    with stacked(cels, layout, Path(snakemake.output.expression).parent) as stack:
        expression, samples = rma(stack), [cel.sample for cel in cels]
    write_matrix(snakemake.output.expression, expression, samples, layout)
    write_quality(snakemake.output.quality, samples, expression, np.array(stack.raw_boxes))
