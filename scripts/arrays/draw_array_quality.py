"""The report's section on a cohort's arrays."""

import json

from survsieve.config.arrays import ArrayKeys
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.arrays import add_array_quality

with logged(snakemake.log[0]):
    section = Section(snakemake.output.section, f"Cohort {snakemake.wildcards.cohort}")
    quality = read_table(snakemake.input.quality, ["sample", "outlier"])
    add_array_quality(section, quality, ArrayKeys.model_construct(**json.loads(snakemake.params.settings)))
    section.save()
