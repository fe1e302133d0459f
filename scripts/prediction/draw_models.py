"""The report's section on the risk models."""

import json
from pathlib import Path

from survsieve.config.evidence import Rerun
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.prediction.formula import Formula
from survsieve.report.section import Section
from survsieve.report.sections.models import add_models

with logged(snakemake.log[0]):
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    schemes = {name: Rerun(**rerun) for name, rerun in json.loads(snakemake.params.schemes).items()}
    tables = {Path(file).stem: read_table(file, ["time_unit", "study"]) for file in snakemake.input.tables}
    add_models(section, Formula.load(snakemake.input.panel), schemes, tables)
    section.save()
