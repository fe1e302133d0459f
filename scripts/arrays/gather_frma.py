"""Join the arrays' fRMA values into matrices, and judge the arrays."""

from survsieve.io.affymetrix.cel_files import read_listing
from survsieve.job import logged
from survsieve.microarray.results import write_frma
from survsieve.microarray.store import Kept, load_layout
from survsieve.microarray.vectors import read_vectors

with logged(snakemake.log[0]):
    samples = [cel.sample for cel in read_listing(snakemake.input.listing)]
    layout = load_layout(snakemake.input.layout)
    digest = read_vectors(snakemake.input.vectors, layout).digest
    made_by = {"estimator": snakemake.params.estimator, "vectors_sha256": digest}
    write_frma(Kept(snakemake.params.kept), samples, layout, **snakemake.output, **made_by)
