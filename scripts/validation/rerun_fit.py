"""Make one kind of fit on every rerun of a cohort."""

from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import Rerun
from survsieve.config.methods import load_fit_settings
from survsieve.job import logged
from survsieve.progress import progress
from survsieve.selection.fits import save_fits
from survsieve.validation.reruns import fit_reruns

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    draws = progress(range(rerun.count), " ".join(snakemake.wildcards))
    fits = fit_reruns(cohort, rerun, load_fit_settings(snakemake.params.fit), snakemake.params.seed, draws)
    save_fits(snakemake.output.fits, fits)
