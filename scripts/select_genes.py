"""Apply one method's rule to a cohort's fit."""

import json

from survsieve.cohort.store import load_names
from survsieve.config.methods import parse_method
from survsieve.job import logged
from survsieve.selection.listing import describe_groups, write_facts, write_list
from survsieve.selection.run import choose
from survsieve.selection.store import load_fit

with logged(snakemake.log[0]):
    method = parse_method(json.loads(snakemake.params.method))
    choice = choose(load_fit(snakemake.input.fit), method)
    names, family = load_names(snakemake.input.cohort), snakemake.params.family
    write_list(snakemake.output.genes, choice, *names, family)
    write_facts(snakemake.output.facts, choice, method, describe_groups(choice, *names, family))
