"""Make one kind of fit on every replicate of a scenario."""

import json

from survsieve.cohort.store import load_cohort
from survsieve.config.fits import load_fit_settings
from survsieve.config.simulations import Scenario
from survsieve.job import logged, progress
from survsieve.selection.store import save_fits
from survsieve.simulation.replicates import fit_replicates

with logged(snakemake.log[0]):
    scenario, sampling = (
        Scenario.model_validate_json(snakemake.params.scenario),
        json.loads(snakemake.params.sampling),
    )
    real = load_cohort(snakemake.input.cohort).data.X if scenario.cohort else None
    replicates = progress(range(1, sampling["replicates"] + 1), " ".join(snakemake.wildcards))
    fits = fit_replicates(
        scenario, load_fit_settings(snakemake.params.fit), sampling["seed"], replicates, real
    )
    save_fits(snakemake.output.fits, fits)
