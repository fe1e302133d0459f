"""Every gene's own association with a cohort's outcome, and the test of any at all."""

import json

from survsieve.association.genes.profile import top_curves
from survsieve.association.genes.scan import scan
from survsieve.association.genes.store import Setting
from survsieve.association.genes.studies import TOP_BY_STUDY, by_study, scan_pool
from survsieve.cohort.store import load_cohort, load_partial
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    facts = {"setting": Setting.of(cohort).as_dict()}
    if studies := list(cohort.studies):
        result = scan_pool(cohort, load_partial(snakemake.input.cohort), snakemake.params.seed)
        top = result.table.dropna(subset="effect").nsmallest(TOP_BY_STUDY, "p_value")
        facts["by_study"] = json.loads(
            by_study(top, studies, cohort.data.outcome.labels).to_json(orient="records")
        )
    else:
        result = scan(cohort.data, snakemake.params.seed, cohort.symbols)
    write_table(snakemake.output.table, result.table)
    write_table(snakemake.output.curves, top_curves(cohort.data, result.table))
    write_json(snakemake.output.facts, {"p_value": result.p_value} | facts)
