"""A cohort's independent signals."""

from survsieve.association.sets.matching import load_sets
from survsieve.association.signals.find import find_signals
from survsieve.association.signals.out_of_sample import FOLDS
from survsieve.association.signals.tables import signal_tables
from survsieve.cohort.store import load_cohort
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    sets = load_sets(snakemake.input.sets[0], cohort) if snakemake.input.sets else None
    found = find_signals(cohort.data, snakemake.params.alpha, snakemake.params.seed)
    for name, table in signal_tables(cohort, found, sets).items():
        write_table(snakemake.output[name], table)
    facts = {
        "p_value": found.p_value,
        "alpha": snakemake.params.alpha,
        "folds": FOLDS,
        "at_limit": found.at_limit,
    }
    facts |= {"adjusted": bool(cohort.data.adjust.size), "time_unit": cohort.time_unit}
    write_json(snakemake.output.facts, facts)
