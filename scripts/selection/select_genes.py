"""Apply one method's rule to a cohort's fit."""

import json

from survsieve.cohort.store import load_names
from survsieve.data.outcomes.families import FAMILIES
from survsieve.job import logged
from survsieve.selection.fits import load_fits
from survsieve.selection.gene_table import describe_groups, write_facts, write_list
from survsieve.selection.registry import parse_method
from survsieve.selection.run import choose

with logged(snakemake.log[0]):
    method = parse_method(json.loads(snakemake.params.method))
    choice = choose(load_fits(snakemake.input.fit)[0], method)
    names, labels = load_names(snakemake.input.cohort), FAMILIES[snakemake.params.family].labels
    write_list(snakemake.output.genes, choice, *names, labels)
    write_facts(snakemake.output.facts, choice, method, describe_groups(choice, *names, labels))
