"""Make one kind of fit on a cohort."""

from survsieve.cohort.store import load_cohort
from survsieve.config.fits import load_fit_settings
from survsieve.job import logged
from survsieve.selection.run import run_fit
from survsieve.selection.store import save_fits

with logged(snakemake.log[0]):
    data = load_cohort(snakemake.input.cohort).data
    save_fits(
        snakemake.output.fit, [run_fit(data, load_fit_settings(snakemake.params.fit), snakemake.params.seed)]
    )
