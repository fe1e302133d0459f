"""Join the sections into one page, and record the settings."""

import json

import yaml

from survsieve.io.atomic import write_text
from survsieve.job import logged
from survsieve.report.page import render

with logged(snakemake.log[0]):
    settings = yaml.safe_dump(json.loads(snakemake.params.settings), sort_keys=False, allow_unicode=True)
    write_text(snakemake.output.settings, settings)
    write_text(snakemake.output.page, render(snakemake.input.sections, settings))
