"""Put the leading scheme's scores where users look first."""

import shutil

from survsieve.job import atomic, logged

with logged(snakemake.log[0]), atomic(snakemake.output.table) as partial:
    shutil.copyfile(snakemake.input.scores, partial)
