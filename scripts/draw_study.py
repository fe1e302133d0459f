"""The report's section on a simulation study."""

import json
from pathlib import Path

from survsieve.config.methods import load_methods
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.study import add_example_path, add_study
from survsieve.selection.store import load_fits

with logged(snakemake.log[0]):
    summary = read_table(snakemake.input.summary, ["scenario", "method"])
    methods = load_methods(snakemake.params.methods)
    section = Section(snakemake.output.section, f"Study {snakemake.wildcards.study}")
    add_study(section, summary, json.loads(snakemake.params.grid), methods)
    for method in [method for method in methods if method.method == "pcvl"][:1]:
        fits = load_fits(Path(snakemake.input.fits, f"{method.fit.id}.npz"))
        add_example_path(section, fits[0], summary["scenario"].iloc[0])
    section.save()
