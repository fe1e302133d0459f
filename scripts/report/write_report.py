"""Join the sections into one page, and record the settings."""

from survsieve.io.atomic import write_text
from survsieve.job import logged
from survsieve.report.page import render

with logged(snakemake.log[0]):
    write_text(snakemake.output.settings, snakemake.params.settings)
    write_text(snakemake.output.page, render(snakemake.input.sections, snakemake.params.settings))
