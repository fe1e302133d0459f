"""Make the fits of a study's methods on every replicate of a scenario."""

import json
from pathlib import Path

from survsieve.cohort.store import load_cohort
from survsieve.config.methods import load_fit_settings
from survsieve.config.simulations import Scenario
from survsieve.job import logged
from survsieve.progress import progress
from survsieve.selection.fits import save_fits
from survsieve.simulation.replicates import fit_replicates

with logged(snakemake.log[0]):
    scenario, sampling = (
        Scenario.model_validate_json(snakemake.params.scenario),
        json.loads(snakemake.params.sampling),
    )
    real = load_cohort(snakemake.input.cohort).data.X if scenario.cohort else None
    replicates = progress(range(1, sampling["replicates"] + 1), " ".join(snakemake.wildcards))
    kinds = [load_fit_settings(described) for described in json.loads(snakemake.params.fits)]
    folder = Path(snakemake.output.fits)
    folder.mkdir(exist_ok=True)
    fits = fit_replicates(scenario, kinds, sampling["seed"], replicates, real)
    for name, made in fits.items():
        save_fits(folder / f"{name}.npz", made)
