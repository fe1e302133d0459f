"""The table of patient characteristics, and the flow of exclusions."""

import json

from survsieve.cohort.store import load_cohort
from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged
from survsieve.report.paper.patients import about, add_patients, characteristics
from survsieve.report.section import Section

with logged(snakemake.log[0]):
    cohort, columns = load_cohort(snakemake.input.cohort), json.loads(snakemake.params.columns)
    table = characteristics(cohort, columns["named"], columns["outcome"])
    write_table(snakemake.output.table, table)
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    section.answer("cohort", about(cohort, columns["strata"]))
    add_patients(
        section, table, *(read_table(snakemake.input[kind], ["reason"]) for kind in ("samples", "features"))
    )
    section.save()
