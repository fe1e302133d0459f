"""The report's table of every gene, and the workbook of all tables."""

import json
from pathlib import Path

from survsieve.data.outcomes.families import FAMILIES
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.paper.lookup import add_lookup
from survsieve.report.paper.workbook import write_workbook
from survsieve.report.section import Section

with logged(snakemake.log[0]):
    files, text = snakemake.input, ["feature", "symbol"]
    lists = {Path(file).stem: read_table(file, text)["feature"].tolist() for file in files.lists}
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    labels = FAMILIES[snakemake.params.family].labels
    add_lookup(section, read_table(files.associations, text), read_table(files.members, text), lists, labels)
    section.save()
    write_workbook(snakemake.output.workbook, dict(json.loads(snakemake.params.tables)))
