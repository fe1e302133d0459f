"""Join the sections into one page, and record the settings."""

import json

import yaml

from survsieve.job import atomic, logged
from survsieve.report.page import render

with logged(snakemake.log[0]):
    settings = yaml.safe_dump(json.loads(snakemake.params.settings), sort_keys=False, allow_unicode=True)
    with atomic(snakemake.output.settings) as partial:
        partial.write_text(settings, encoding="utf-8")
    with atomic(snakemake.output.page) as partial:
        partial.write_text(render(snakemake.input.sections, settings), encoding="utf-8")
