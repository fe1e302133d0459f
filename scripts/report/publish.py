"""Copy a finished file to the name under which users know it."""

import shutil

from survsieve.io.atomic import atomic
from survsieve.job import logged

with logged(snakemake.log[0]), atomic(snakemake.output[0]) as partial:
    shutil.copyfile(snakemake.input[0], partial)
