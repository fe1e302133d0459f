"""fRMA of one job's share of a cohort's arrays."""

from survsieve.io.affymetrix.cel_files import read_listing
from survsieve.job import logged
from survsieve.microarray.frma import Frma
from survsieve.microarray.shards import share, summarize_groups
from survsieve.microarray.store import Kept, load_layout
from survsieve.microarray.vectors import read_vectors

with logged(snakemake.log[0]):
    given, settings = snakemake.input, snakemake.params
    cels, layout = read_listing(given.listing), load_layout(given.layout)
    groups = share(
        cels, settings.estimator, given.get("batches"), int(snakemake.wildcards.shard), settings.shards
    )
    frma = Frma(layout, read_vectors(given.vectors, layout))
    summarize_groups(groups, frma, settings.estimator, Kept(settings.kept), settings.code)
