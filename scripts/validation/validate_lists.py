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
from survsieve.validation.assess import assess, unscored
from survsieve.validation.evidence import lists_of
from survsieve.validation.splits import NoScore, splits_of

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    settings, seed = json.loads(snakemake.params.settings), snakemake.params.seed
    other = load_cohort(snakemake.input.external[0]) if rerun.external else None
    methods = list(zip(load_methods(snakemake.params.methods), snakemake.input.fits, strict=True))
    lists = (
        (method.name, lists_of(load_fits(file), method))
        for method, file in progress(methods, " ".join(snakemake.wildcards))
    )
    try:
        splits = splits_of(cohort, other, rerun, seed, settings["clinical_model"])
        result = assess(splits, lists, settings["horizon"], seed, snakemake.wildcards.scheme)
    except NoScore as cause:
        result = unscored((method.name for method, _ in methods), snakemake.wildcards.scheme, str(cause))
    for name, table in result.tables.items():
        write_table(snakemake.output[name], table)
    write_text(snakemake.output.notes, "".join(f"{note}\n" for note in result.notes))
