"""Every gene's own association with a cohort's outcome, and the test of any at all."""

from survsieve.association.genes.profile import top_curves
from survsieve.association.genes.scan import scan
from survsieve.association.genes.store import Setting
from survsieve.cohort.store import load_cohort
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    result = scan(cohort.data, snakemake.params.seed, cohort.symbols)
    write_table(snakemake.output.table, result.table)
    write_table(snakemake.output.curves, top_curves(cohort.data, result.table))
    write_json(snakemake.output.facts, {"p_value": result.p_value, "setting": Setting.of(cohort).as_dict()})
