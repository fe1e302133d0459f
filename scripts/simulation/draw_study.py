"""The report's section on a simulation study."""

import json
from pathlib import Path

from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.study import add_example_path, add_study
from survsieve.selection.fits import load_fits
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    summary = read_table(snakemake.input.summary, ["scenario", "method"])
    methods = load_methods(snakemake.params.methods)
    section = Section(snakemake.output.section, f"Study {snakemake.wildcards.study}")
    add_study(section, summary, json.loads(snakemake.params.grid), methods)
    for method in methods:
        fit = load_fits(Path(snakemake.input.fits, f"{method.fit.id}.npz"))[0]
        if add_example_path(section, fit, method, summary["scenario"].iloc[0]):
            break
    section.save()
