"""A cohort's groups of near copies as a table."""

import json
from pathlib import Path

from survsieve.io.tsv import write_rows
from survsieve.job import logged
from survsieve.selection.listing import GROUP_COLUMNS

with logged(snakemake.log[0]):
    facts = json.loads(Path(snakemake.input.facts).read_text(encoding="utf-8"))
    write_rows(snakemake.output.groups, GROUP_COLUMNS, facts["groups"])
