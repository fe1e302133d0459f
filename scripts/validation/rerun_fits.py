"""Make every kind of fit again: with other seeds, on permuted outcomes, or on training samples."""

from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import Rerun
from survsieve.config.methods import load_fit_settings
from survsieve.job import logged
from survsieve.progress import progress
from survsieve.selection.fits import save_fits
from survsieve.validation.reruns import fit_reruns

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    kinds, draws = (
        list(map(load_fit_settings, snakemake.params.fits)),
        progress(range(rerun.count), f"{snakemake.rule} {rerun.kind}"),
    )
    for file, fits in zip(
        snakemake.output.fits, fit_reruns(cohort, rerun, kinds, snakemake.params.seed, draws), strict=True
    ):
        save_fits(file, fits)
