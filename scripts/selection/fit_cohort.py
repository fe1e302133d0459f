"""Make one kind of fit on a cohort."""

from survsieve.cohort.store import load_cohort
from survsieve.config.methods import load_fit_settings
from survsieve.job import logged
from survsieve.selection.fits import save_fits
from survsieve.selection.run import run_fit

with logged(snakemake.log[0]):
    data = load_cohort(snakemake.input.cohort).data
    save_fits(
        snakemake.output.fit, [run_fit(data, load_fit_settings(snakemake.params.fit), snakemake.params.seed)]
    )
