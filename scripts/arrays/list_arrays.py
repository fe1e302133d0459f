"""List the CEL files in a cohort's folder or tar."""

from survsieve.io.affymetrix.cel_files import write_listing
from survsieve.job import logged
from survsieve.microarray.sources import local_arrays

with logged(snakemake.log[0]):
    cels = local_arrays(snakemake.params.cel, snakemake.input.get("samples"), snakemake.params.excluded)
    write_listing(snakemake.output.listing, cels)
