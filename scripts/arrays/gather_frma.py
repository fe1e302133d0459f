"""Join the arrays' fRMA values into matrices, and judge the arrays."""

from survsieve.io.affymetrix.cel_files import read_listing
from survsieve.job import logged
from survsieve.microarray.results import write_frma
from survsieve.microarray.store import Kept, load_layout

with logged(snakemake.log[0]):
    samples = [cel.sample for cel in read_listing(snakemake.input.listing)]
    write_frma(Kept(snakemake.params.kept), samples, load_layout(snakemake.input.layout), **snakemake.output)
