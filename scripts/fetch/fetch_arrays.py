"""Download and list the CEL files of a GEO series."""

from survsieve.io.affymetrix.cel_files import write_listing
from survsieve.job import logged
from survsieve.microarray.sources import geo_arrays

with logged(snakemake.log[0]):
    cels = geo_arrays(snakemake.input.samples, snakemake.params.geo_url, snakemake.params.excluded)
    write_listing(snakemake.output.listing, cels)
