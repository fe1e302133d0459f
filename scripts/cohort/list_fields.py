"""List the clinical fields of a series or a cohort, with their values."""

import pandas as pd

from survsieve.cohort.clinical import describe_fields
from survsieve.cohort.sources.load import open_source
from survsieve.config.preparation import SourceKeys
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    settings = SourceKeys.model_validate_json(snakemake.params.settings)
    tables = open_source(settings, dict(snakemake.input.items())).require_tables()
    write_table(snakemake.output.fields, pd.concat(map(describe_fields, tables.values())))
