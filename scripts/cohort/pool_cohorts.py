"""Join the members of a pool into one cohort."""

import pandas as pd

from survsieve.cohort.clinical import describe_fields
from survsieve.cohort.pool.combine import pool_cohorts
from survsieve.cohort.pool.member import Member
from survsieve.cohort.store import load_cohort, save_cohort
from survsieve.config.cohorts import Cohort
from survsieve.io.tables.matrix import write_expression
from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged

TEXT = ["sample", "patient", "input", "symbol", "feature", "reason"]

with logged(snakemake.log[0]):
    files, (settings, *of_members) = (
        snakemake.input,
        map(Cohort.model_validate_json, snakemake.params.settings),
    )
    members = [
        Member(own, load_cohort(cohort), read_table(samples, TEXT), read_table(features, TEXT))
        for own, cohort, samples, features in zip(
            of_members, files.cohorts, files.samples, files.features, strict=True
        )
    ]
    pool = pool_cohorts(settings, members)
    del members
    save_cohort(snakemake.output.cohort, pool.cohort, pool.partial)
    write_table(snakemake.output.samples, pool.samples)
    write_table(snakemake.output.features, pool.features)
    write_expression(snakemake.output.expression, pool.matrix())
    clinical = pd.DataFrame(pool.cohort.clinical, dtype=object).fillna("").map(str)
    write_table(snakemake.output.fields, describe_fields(clinical))
