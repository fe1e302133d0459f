"""Score every method on the samples that one validation scheme holds out."""

import json

from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import Rerun
from survsieve.io.atomic import write_text
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.progress import progress
from survsieve.selection.fits import load_fits
from survsieve.selection.registry import load_methods
from survsieve.validation.assess import assess
from survsieve.validation.evidence import lists_of
from survsieve.validation.splits import external_splits, internal_splits

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    settings, seed = json.loads(snakemake.params.settings), snakemake.params.seed
    if rerun.external:
        splits = external_splits(cohort, load_cohort(snakemake.input.external[0]), settings["clinical_model"])
    else:
        splits = internal_splits(cohort, rerun, seed, settings["clinical_model"])
    methods = list(zip(load_methods(snakemake.params.methods), snakemake.input.fits, strict=True))
    lists = (
        (method.name, lists_of(load_fits(file), method))
        for method, file in progress(methods, " ".join(snakemake.wildcards))
    )
    result = assess(splits, lists, settings["horizon"], seed, snakemake.wildcards.scheme)
    for name, table in result.tables.items():
        write_table(snakemake.output[name], table)
    write_text(snakemake.output.notes, "".join(f"{note}\n" for note in result.notes))
