"""Put return rates and the agreeing methods beside each gene list, and sum up its noise control."""

from survsieve.io.atomic import write_json
from survsieve.io.tsv import read_table, write_rows, write_table
from survsieve.job import logged
from survsieve.selection.fits import load_fits
from survsieve.selection.registry import load_methods
from survsieve.validation.evidence import (
    COLUMNS,
    gene_columns,
    lists_of,
    other_lists,
    read_selected,
    summary_of,
)

with logged(snakemake.log[0]):
    methods, summaries = load_methods(snakemake.params.methods), []
    lists = list(map(read_selected, snakemake.input.facts))
    for place, (method, selected) in enumerate(zip(methods, lists, strict=True)):
        reruns = {
            kind: lists_of(load_fits(snakemake.input[kind][place]), method)
            for kind in snakemake.params.controls
        }
        columns = gene_columns(selected, reruns, other_lists(method, methods, lists))
        table = read_table(snakemake.input.genes[place], ["feature", "symbol"])
        write_table(snakemake.output.genes[place], table.assign(**columns))
        summaries.append(summary_of(method.name, selected, reruns))
        write_json(snakemake.output.facts[place], summaries[-1])
    write_rows(snakemake.output.table, COLUMNS, [map(summary.get, COLUMNS) for summary in summaries])
