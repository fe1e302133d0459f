"""The report's section on achieved against requested false discovery rates."""

import json

from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.calibration import add_calibration
from survsieve.selection.registry import load_methods
from survsieve.simulation.calibration import against_targets

with logged(snakemake.log[0]):
    methods = {study: load_methods(text) for study, text in json.loads(snakemake.params.methods)}
    summaries = [read_table(file, ["scenario", "method"]) for file in snakemake.input.summaries]
    cells = against_targets(methods, summaries)
    write_table(snakemake.output.table, cells)
    section = Section(snakemake.output.section, "Calibration")
    add_calibration(section, cells)
    section.save()
