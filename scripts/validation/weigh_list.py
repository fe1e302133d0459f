"""Put return rates and the agreeing methods beside one gene list, and sum up its noise control."""

import json

from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged
from survsieve.selection.fits import load_fits
from survsieve.selection.registry import parse_method
from survsieve.validation.evidence import gene_columns, lists_of, read_selected, write_summary

with logged(snakemake.log[0]):
    method, names = parse_method(json.loads(snakemake.params.method)), json.loads(snakemake.params.names)
    selected = read_selected(snakemake.input.facts)
    others = dict(zip(names["others"], map(read_selected, snakemake.input.others), strict=True))
    fits = zip(names["fits"], map(load_fits, snakemake.input.fits), strict=True)
    reruns = {kind: lists_of(own, method) for kind, own in fits}
    table = read_table(snakemake.input.genes, ["feature", "symbol"])
    write_table(snakemake.output.genes, table.assign(**gene_columns(selected, reruns, others)))
    write_summary(snakemake.output.facts, method.name, selected, reruns)
