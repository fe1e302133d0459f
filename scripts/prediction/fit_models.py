"""Validate a cohort's risk models under every scheme, then fit them on all samples."""

from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import EvidenceKeys
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.prediction.terms import term_table
from survsieve.progress import progress
from survsieve.validation.cohort_models import final_models, validate_models

with logged(snakemake.log[0]):
    cohort, seed = load_cohort(snakemake.input.cohort), snakemake.params.seed
    keys = EvidenceKeys.model_validate_json(snakemake.params.settings)
    files = dict(zip(keys.external, snakemake.input.external, strict=True))
    schemes = progress(list(keys.validations.items()), f"{snakemake.wildcards.cohort} risk models")
    tables = validate_models(cohort, keys, schemes, lambda name: load_cohort(files[name]), seed)
    models, tables["fitted"] = final_models(cohort, keys, snakemake.params.strata, tables["scores"], seed)
    for name, model in models.items():
        model.save(snakemake.output[name])
        tables[f"{name}_terms"] = term_table(model)
    for name, table in tables.items():
        write_table(snakemake.output[name], table)
