"""Write a cohort's whole log2 matrix."""

from survsieve.cohort.sources.load import load_values, open_source
from survsieve.config.preparation import SourceKeys
from survsieve.io.atomic import write_text
from survsieve.io.tables.matrix import write_expression
from survsieve.job import logged

with logged(snakemake.log[0]):
    settings = SourceKeys.model_validate_json(snakemake.params.settings)
    found = load_values(open_source(settings, dict(snakemake.input.items())))
    write_expression(snakemake.output.expression, found.values, precise=found.scale["scale"] == "counts")
    write_text(snakemake.output.notes, "\n".join(found.notes) + "\n")
