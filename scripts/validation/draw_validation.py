"""The report's section on out-of-sample prediction."""

import json
from pathlib import Path

from survsieve.config.evidence import Rerun
from survsieve.data.outcomes.families import FAMILIES
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.validation import Scheme, add_validation
from survsieve.selection.registry import load_methods

with logged(snakemake.log[0]):
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    methods, settings = load_methods(snakemake.params.methods), json.loads(snakemake.params.settings)
    for position, (name, rerun) in enumerate(json.loads(snakemake.params.schemes).items()):
        scores, calibration, curves = (
            read_table(snakemake.input[kind][position], ["method", "time_unit"])
            for kind in ("scores", "calibration", "curves")
        )
        notes = Path(snakemake.input.notes[position]).read_text(encoding="utf-8").splitlines()
        scheme = Scheme(name, Rerun(**rerun), scores, calibration, curves, notes)
        add_validation(
            section, scheme, methods, FAMILIES[settings["family"]].labels, settings["clinical_model"]
        )
    section.save()
