"""Make one kind of fit on every replicate of a scenario."""

from collections.abc import Iterable

import numpy as np

from survsieve.config.fits import Fit
from survsieve.config.simulations import Scenario
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.selection.choice import DETAIL, Arrays
from survsieve.selection.run import run_fit
from survsieve.simulation.generate import identity, simulate


def fit_replicates(
    scenario: Scenario, settings: Fit, seed: int, replicates: Iterable[int], real: Floats | None = None
) -> list[Arrays | str]:
    """Each fit carries its truth. A replicate that cannot be fitted gives its reason."""
    fits: list[Arrays | str] = []
    for replicate in replicates:
        try:
            data, truth = simulate(scenario, seed, replicate, real)
            fit = run_fit(data, settings, seed, identity(scenario), replicate)
        except InputError as error:
            fits.append(str(error))
        else:
            kept = {key: values for key, values in fit.items() if not key.startswith(DETAIL)}
            fits.append(kept | {"truth": truth, "n_features": np.array(data.p)})
    return fits
