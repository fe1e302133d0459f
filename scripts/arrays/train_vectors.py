"""Train frozen vectors on a cohort's batches."""

from pathlib import Path

from survsieve.io.affymetrix.cel_files import read_listing
from survsieve.job import logged
from survsieve.microarray.batches import read_batches
from survsieve.microarray.shards import stacked
from survsieve.microarray.store import load_layout
from survsieve.microarray.training import batch_members, train
from survsieve.microarray.vectors import save_vectors

with logged(snakemake.log[0]):
    cels, layout = read_listing(snakemake.input.listing), load_layout(snakemake.input.layout)
    members = batch_members(read_batches(snakemake.input.batches, [cel.sample for cel in cels]))
    with stacked(cels, layout, Path(snakemake.output.vectors).parent) as stack:
        save_vectors(snakemake.output.vectors, train(stack, members), layout)
